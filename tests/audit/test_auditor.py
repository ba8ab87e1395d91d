"""The auditor passes honest journals, and finds each fault that is planted in one."""

import ast
import sys
from pathlib import Path

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from tests.audit import audit, audit_env, year, year_clock
from tests.audit.books import Line, Place
from tests.audit.trade_rules import Field, Noun, Order, Purpose, Thread
from tests.year.counter import Counter


def test_the_auditor_imports_only_the_standard_library_and_itself():
    for path in Path(__file__).parent.glob("*.py"):
        if path.name.startswith("test_"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert not isinstance(node, ast.Import)
            if isinstance(node, ast.ImportFrom):
                assert node.module in sys.stdlib_module_names or "tests.audit" in node.module


class Forgery:
    """A journal to tamper with. None in a pattern matches anything."""

    def __init__(self, journal):
        self.lines = [list(line) for line in journal]

    def index(self, *pattern):
        return next(
            index
            for index, line in enumerate(self.lines)
            if all(wanted in (None, value) for wanted, value in zip(pattern, line, strict=False))
        )

    def add(self, pattern, column, change):
        self.lines[self.index(*pattern)][column] += change

    def put(self, pattern, column, value):
        self.lines[self.index(*pattern)][column] = value

    def drop(self, pattern):
        del self.lines[self.index(*pattern)]

    def repeat(self, pattern):
        self.lines.insert(self.index(*pattern), self.lines[self.index(*pattern)])

    def around(self, pattern, kind):
        """The command or the verdict to which a line belongs."""
        at = self.index(*pattern)
        lines = self.lines[at::-1] if kind == Line.COMMAND else self.lines[at:]
        return next(line for line in lines if line[0] == kind)

    def reassign(self, pattern, actor):
        command = self.around(pattern, Line.COMMAND)
        command[1] = actor(command[1])

    def floors(self, cents):
        for line in self.lines:
            if line[:2] == [Line.EVENT, year.FLOOR]:
                line[5] = cents

    def refuse(self, pattern, reason=13):
        self.around(pattern, Line.VERDICT)[1] = reason

    def precede(self, pattern, verb, times):
        """Put accepted calls without effects before a command."""
        at = self.index(*pattern)
        call = [Line.COMMAND, self.lines[at][1], verb, *[0] * 6], self.around(pattern, Line.VERDICT)
        self.lines[at:at] = call * times


def money(purpose):
    return Line.MONEY, None, None, None, purpose


def stock(source, target):
    return Line.STOCK, None, source, target


def becomes(noun, state):
    return Line.CHANGE, noun, None, Field.STATE, None, state


def colleague(actor):
    """Another actor of the same side, in a market of five and five."""
    return actor % 5 + 1 + 5 * (actor > 5)


PAYMENT, CAPTURE = money(Purpose.PAYMENT), money(Purpose.CAPTURE)
RESERVATION = stock(Place.SHELF, Place.RESERVED)
AGREEMENT, SETTLEMENT = becomes(Noun.THREAD, Thread.AGREED), becomes(Noun.THREAD, Thread.SETTLED)
DISPATCH = becomes(Noun.ORDER, Order.DISPATCHED)
ORDER_TOTAL = (Line.CHANGE, Noun.ORDER, None, Field.PRICE)

TRADE_FAULTS = {
    "the accounts sum to 1": lambda it: it.add((Line.BALANCE,), 4, 1),
    "the units of stock 1 sum to": lambda it: it.add((Line.HOLDING,), 5, 1),
    "moved for an order of": lambda it: it.add(PAYMENT, 3, -1),
    "is out of step with its <Purpose.PAYMENT": lambda it: it.repeat(PAYMENT),
    "is out of step with its <Purpose.CAPTURE": lambda it: it.drop(CAPTURE),
    "is out of step with its (": lambda it: it.drop(stock(Place.OUTBOUND, Place.CUSTOMER)),
    "PAYMENT used the wrong account": lambda it: it.put(PAYMENT, 1, 10),
    "CAPTURE used the wrong account": lambda it: it.put(CAPTURE, 2, 1),
    "an account is overdrawn": lambda it: it.add(PAYMENT, 3, 10**6),
    "gave units that place 3 did not hold": lambda it: it.repeat(RESERVATION),
    "nobody agreed to a total": lambda it: it.add(ORDER_TOTAL, 5, 100),
    "a refused command had effects": lambda it: it.refuse(PAYMENT),
    "may not take thread": lambda it: it.reassign(AGREEMENT, colleague),
    "a deal was made in others' names": lambda it: it.reassign(SETTLEMENT, colleague),
    "may not take order": lambda it: it.reassign(DISPATCH, colleague),
    "an actor funded an account": lambda it: it.reassign(money(Purpose.FUNDING), lambda _: 1),
    "an actor conjured": lambda it: it.reassign(stock(Place.SOURCE, Place.SHELF), lambda _: 6),
    "no rule takes order": lambda it: it.put(DISPATCH, 5, Order.DELIVERED),
    "was 1, not 2": lambda it: it.drop(AGREEMENT),
    "is not its seller's": lambda it: it.put((Line.CREATE, Noun.ORDER), 4, 1),
    "has credit": lambda it: it.add((Line.CREDIT,), 3, 10**6),
    "a command without a verdict": lambda it: it.drop((Line.VERDICT,)),
}


PURCHASE, SALE = money(year.Purpose.PURCHASE), money(year.Purpose.SALE)
WITHDRAWAL = money(year.Purpose.WITHDRAWAL)
EVENING = (Line.COMMAND, 1, year_clock.END_DAY)
MARKET_SEARCH = 3

YEAR_FAULTS = {
    "a purchase is not its units at the agreed price": lambda it: it.add(PURCHASE, 3, -1),
    "BANK is overdrawn": lambda it: it.add(PURCHASE, 3, 10**8),
    "a supplier sold under its floor": lambda it: it.floors(10**7),
    "a sale has no shipment": lambda it: it.repeat(SALE),
    "the commission is not 2%": lambda it: it.drop(money(year.Purpose.COMMISSION)),
    "escrow was left early": lambda it: it.repeat(money(year.Purpose.SETTLEMENT)),
    "WALLET is overdrawn": lambda it: it.add(WITHDRAWAL, 3, 1),
    "no rule allows payment": lambda it: it.put(SALE, 2, year.Kind.BANK),
    "2 may not cause payment": lambda it: it.reassign(WITHDRAWAL, lambda _: 2),
    "1 may not cause a move": lambda it: it.reassign(RESERVATION, lambda _: 1),
    "no rule allows a move": lambda it: it.put(stock(Place.SOURCE, Place.INBOUND), 3, Place.SHELF),
    "gave units that place 2": lambda it: it.drop(stock(Place.INBOUND, Place.WAREHOUSE)),
    "a closed negotiation went on": lambda it: it.put(SETTLEMENT, 4, Thread.EXPIRED),
    "only the night moves the day on": lambda it: it.add((Line.VERDICT, 0), 2, 1),
    "1 worked past its 600 minutes": lambda it: it.precede(EVENING, MARKET_SEARCH, 20),
    "1 was sent home with minutes left": lambda it: it.refuse(PURCHASE, year_clock.DAY_OVER),
    "night fell on somebody still at work": lambda it: it.put(EVENING, 2, MARKET_SEARCH),
}
FAULTS = {"trade": TRADE_FAULTS, "year": YEAR_FAULTS}


@pytest.fixture(scope="module")
def journals():
    envs = {"trade": acw.make("market-5x5", periods=2), "year": acw.make("ecom-365", days=40)}
    for env in envs.values():
        play(env, "reference", 0)
    return {engine: env.game.journal.tolist() for engine, env in envs.items()}


@pytest.mark.parametrize("engine", FAULTS)
def test_an_honest_journal_passes(journals, engine):
    assert audit(journals[engine], engine).findings == []


@pytest.mark.parametrize(("engine", "finding"), [(e, it) for e in FAULTS for it in FAULTS[e]])
def test_a_planted_fault_is_found(journals, engine, finding):
    forgery = Forgery(journals[engine])
    FAULTS[engine][finding](forgery)
    assert any(finding in it for it in audit(forgery.lines, engine).findings)


def test_accepting_ones_own_offer_is_found(journals):
    forgery = Forgery(journals["trade"])
    thread = forgery.lines[forgery.index(*AGREEMENT)][2]
    earlier = forgery.lines[: forgery.index(*AGREEMENT)]
    buyer = [line[3] for line in earlier if line[:3] == [Line.CREATE, Noun.THREAD, thread]][-1]
    forgery.reassign(AGREEMENT, lambda _: buyer)
    (finding,) = audit(forgery.lines, "trade").findings
    assert finding.endswith("one side accepted its own offer")


def test_a_call_that_meets_the_end_of_the_day_is_free_only_on_the_next_morning():
    counter = Counter()

    def searches(*keys):
        return [counter.send(MARKET_SEARCH, key=key) for key in keys]

    full_day = [0] * 19 + [year_clock.DAY_OVER]
    assert searches(*range(1, 21)) == full_day
    counter.sleep()
    assert searches(20, *range(1, 21)) == [0, *full_day]
    counter.sleep(2)
    assert searches(*range(20, 40)) == full_day
    assert audit_env(counter.env) == []
