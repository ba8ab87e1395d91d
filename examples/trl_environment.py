"""The plain class that TRL takes: `GRPOTrainer(..., environment_factory=Shopper)`.

TRL calls `reset` with a row of the dataset, such as {"prompt": ..., "seed": 7}, and offers every
other public method but `get_reward` to the model as a tool. Rollouts of one row meet one task.
"""

import re
from typing import Any

import acworld_env as acw

AGENT = "buyer_0"


class Shopper:
    def __init__(self) -> None:
        self._text = acw.make_text("task-discovery", capability="hard_constraint_filtering")

    def reset(self, seed: int = 0, **_: Any) -> str:
        return self._text.reset(seed)[AGENT]

    def get_reward(self) -> float:
        self._text.retire(AGENT)
        return self._text.results()[AGENT].score

    def search(self, target: str) -> str:
        """List what is on offer for a need.

        Args:
            target: The need's name, such as "need 3".
        """
        return self._call("search", target)

    def read(self, target: str) -> str:
        """Read a listing's attributes.

        Args:
            target: The listing's name, such as "listing 7".
        """
        return self._call("read", target)

    def pick(self, target: str) -> str:
        """Put a listing in your cart.

        Args:
            target: The listing's name.
        """
        return self._call("pick", target)

    def lock(self, target: str) -> str:
        """Get a quote for your cart.

        Args:
            target: The cart's name.
        """
        return self._call("lock", target)

    def pay(self, target: str) -> str:
        """Pay the quote for your cart.

        Args:
            target: The cart's name.
        """
        return self._call("pay", target)

    def _call(self, tool: str, target: str) -> str:
        return self._text.call(AGENT, tool, {"target": target}).text


if __name__ == "__main__":

    def first(noun: str, text: str) -> str:
        return re.findall(rf"^({noun} \d+) \|", text, re.MULTILINE)[0]

    shopper = Shopper()
    listing = first("listing", shopper.search(first("need", shopper.reset(seed=0))))
    print(shopper.read(listing))
    cart = first("cart", shopper.pick(listing))
    print(shopper.lock(cart), shopper.pay(cart), f"reward {shopper.get_reward():.2f}", sep="\n")
