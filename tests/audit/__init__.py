"""An auditor that knows an episode only by its journal, and shares no code with the engine.

assert audit_env(env) == []
"""

from tests.audit.books import Books
from tests.audit.trade import TradeBooks
from tests.audit.year import YearBooks

AUDITORS = {"trade": TradeBooks, "year": YearBooks}


def audit(journal, engine) -> Books:
    """`journal` is a list of lines, each a kind and eight numbers. See `.findings`."""
    books = AUDITORS[engine]()
    books.read(journal)
    return books


def audit_env(env) -> list[str]:
    """The findings on an environment's episode so far."""
    return audit(env.game.journal.tolist(), env.scenario.engine.name).findings


def mismatches(books, tables) -> list[str]:
    """Where a world's tables are not what its audited journal adds up to."""
    balances, units = tables["accounts"]["balance"][0], tables["stocks"]["units"][0].copy()
    for place, count in books.units.items():
        units[place] -= count
    wrong = [f"account {n}" for n, it in books.accounts.items() if it.balance != balances[n]]
    wrong += [f"stock {n}" for n in units.any(axis=1).nonzero()[0]]
    return [f"{what} differs from the journal" for what in wrong]
