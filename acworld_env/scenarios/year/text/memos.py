"""The agent's memos, which outlast a context window."""

from typing import Annotated, Literal

from pydantic import Field

from acworld_env.scenarios.year.text.context import Name, Result, ToolContext, tool
from acworld_env.scenarios.year.text.names import RefusalError
from acworld_env.text.tools import ANY_CASE, Arguments
from acworld_kernels.year.codes import Do
from acworld_kernels.year.tables import is_merchant

MAX_MEMOS = 20
MEMO_CHARACTERS = 8000


class Memo(Arguments):
    action: Annotated[Literal["add", "get", "update", "delete", "list"], ANY_CASE]
    title: Name = ""
    content: str = Field("", max_length=MEMO_CHARACTERS)


def operate_memory(context: ToolContext, memo: Memo) -> Result:
    """Keep up to 20 titled memos, which stay when old turns are dropped from your context."""
    if is_merchant(context.world, context.actor):
        context.spend_time(Do.USE_MEMORY)
    memos, action, title = context.notebook.memos, memo.action, memo.title
    if action == "list" or (action == "get" and not title):
        listed = [{"title": name, "content": content} for name, content in memos.items()]
        return {"titles": list(memos), "memos": listed}
    writes = action in ("add", "update")
    if not title or (writes and not memo.content):
        raise RefusalError("missing_field", f"To {action}, give a title{' and content' * writes}.")
    if action == "add" and title in memos:
        raise RefusalError("duplicate_title", "That memo exists; update it instead.")
    if action == "add" and len(memos) == MAX_MEMOS:
        raise RefusalError("memory_full", f"You hold {MAX_MEMOS} memos; delete one first.")
    if action != "add" and title not in memos:
        raise RefusalError("unknown_title", "No memo has that title; list them.")
    if action == "get":
        return {"title": title, "content": memos[title]}
    if writes:
        memos[title] = memo.content
    else:
        del memos[title]
    return {"memo_count": len(memos)}


MERCHANTS_MEMORY = tool(Do.USE_MEMORY, Memo)(operate_memory)
BUYERS_MEMORY = tool(None, Memo)(operate_memory)
