"""A result as the JSON that an agent reads."""

import json
from itertools import accumulate, takewhile

from acworld_env.scenarios.year.text.context import Result

MAX_REPLY = 1 << 16
"""In characters."""
_LONG = 256
"""A longer list is cut to size before the result is written."""

_written = json.JSONEncoder(ensure_ascii=False).encode


def _surplus(items: list[object]) -> int:
    """How many items cannot fit in any reply. Finding that out writes only those that might."""
    sizes = accumulate(len(_written(item)) for item in items)
    return len(items) - sum(1 for _ in takewhile(lambda size: size <= MAX_REPLY, sizes))


def reply_text(result: Result) -> str:
    """An overlong reply loses the end of its longest list, says so, and stays valid JSON."""
    result, dropped = dict(result), dict[str, int]()
    for key, items in list(result.items()):
        if isinstance(items, list) and len(items) > _LONG and (cut := _surplus(items)):
            result[key], dropped[key], result["items_left_out"] = items[:-cut], cut, dropped
    while (excess := len(text := _written(result)) - MAX_REPLY) > 0:
        sizes = {key: len(_written(result[key])) for key in result if isinstance(result[key], list)}
        key = max(sizes, key=sizes.__getitem__)
        count = len(result[key])
        cut = min(count, 1 + count * excess // sizes[key])
        result[key], dropped[key] = result[key][: count - cut], dropped.get(key, 0) + cut
        result["items_left_out"] = dropped
    return text
