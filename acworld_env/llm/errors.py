"""Why an episode could not go on, through no fault of the model."""


class ServiceError(Exception):
    """The service gave no answer, even when asked again."""


class TooLongError(ServiceError):
    """The service refused a request as too long."""


class PromptCutError(TooLongError):
    """The service answered after dropping part of the prompt."""

    def __init__(self, tokens: int) -> None:
        super().__init__(f"the server cut the prompt to {tokens} tokens, without an error")
        self.tokens = tokens


class MismatchError(Exception):
    """The kept answers no longer lead to the states in which they were given."""
