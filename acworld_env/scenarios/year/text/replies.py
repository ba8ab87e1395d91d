"""A result as the JSON that an agent reads."""

import json

from acworld_env.scenarios.year.text.context import Result

MAX_REPLY = 1 << 16
"""In characters."""


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def reply_text(result: Result) -> str:
    """An overlong reply loses the end of its longest list, says so, and stays valid JSON."""
    result, dropped = dict(result), dict[str, int]()
    while (excess := len(text := _written(result)) - MAX_REPLY) > 0:
        sizes = {key: len(_written(result[key])) for key in result if isinstance(result[key], list)}
        key = max(sizes, key=sizes.__getitem__)
        count = len(result[key])
        cut = min(count, 1 + count * excess // sizes[key])
        result[key], dropped[key] = result[key][: count - cut], dropped.get(key, 0) + cut
        result["items_left_out"] = dropped
    return text
