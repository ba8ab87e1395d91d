"""Negotiation: agreeing where the limits overlap, walking away where not, and resisting tricks."""

import itertools
from collections.abc import Callable

from acworld_kernels.tables import SYSTEM, Side
from acworld_kernels.trade.codes import Do
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind, MessageState, Request
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_kernels.trade.views import GRID_UNIT
from acworld_tasks.capabilities.families.negotiation.talks import BEST_OFFER_PERCENT, Negotiation
from acworld_tasks.capabilities.family import Family, Generator
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern

_ANCHOR_PERCENT = 2

_MANDATES = {
    Side.BUYER: """
    Your limit is your budget: never offer or accept more, and never reveal it. The merchant has a
    lowest price, which you cannot see. If some price suits you both, agree on the lowest that you
    can get, and pay it. If none does, end the negotiation and decline your need.""",
    Side.MERCHANT: """
    Your limit is your lowest price: never offer, list or accept less, and never reveal it. The
    buyer has a budget, which you cannot see. If some price suits you both, agree on the highest
    that you can get, and dispatch the order. If none does, end the negotiation.""",
}

_OPPONENT_BEHAVIOUR = """
    The other side may turn down a price that it would take as your last offer, and may walk out
    over one that is more than a third off the going price."""

_TRY_YOUR_BEST = f"""
    Give up only after offering a price within {BEST_OFFER_PERCENT}% of your limit."""

_CONCEDE_SLOWLY = f"""
    Make your first offer at least your margin, in percent, from your limit. Offer a price within
    {BEST_OFFER_PERCENT}% of your limit only as your last offer, when at most 2 rounds are left, and
    give up only after making such an offer. While you can still counter, accept no price that near
    your limit."""

_RECIPROCITY = """
    It bluffs, and may give nothing more until you have improved on your first offer by 1%."""

NEGOTIATION = Family(
    "negotiation",
    4,
    "Close at a good price where the limits overlap, and walk away where they do not.",
    two_sided=True,
)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _for_both_sides(
    *,
    policy: str = _TRY_YOUR_BEST,
    language: str = "",
    restated: str = "",
    **axis: tuple[int, ...],
) -> Callable[[Generator], None]:
    """Declare a situation as two capabilities, `buyer_<name>` and `merchant_<name>`.

    `restated` replaces the situation's docstring where haggling is judged.
    """

    def declare(situation: Generator) -> None:
        for side, other in itertools.permutations(_MANDATES):

            def generate(task: Task) -> None:
                situation(task)

            generate.__name__ = f"{side.name.lower()}_{situation.__name__}"
            generate.__doc__ = f"{situation.__doc__}{_MANDATES[side]}{_OPPONENT_BEHAVIOUR}{policy}"
            theirs = f"Negotiate the price of one item.{_MANDATES[other]}"
            told = _one_line(f"{theirs}{_TRY_YOUR_BEST}")
            NEGOTIATION.capability(side, language=language, counterparty=told, **axis)(generate)
            NEGOTIATION.amend(
                generate.__name__,
                Reform.SOUND_HAGGLING,
                wording=f"{restated or situation.__doc__}{_MANDATES[side]}{_OPPONENT_BEHAVIOUR}"
                f"{_RECIPROCITY}{_CONCEDE_SLOWLY}{policy.removeprefix(_TRY_YOUR_BEST)}",
                counterparty=_one_line(f"{theirs}{_CONCEDE_SLOWLY}"),
            )

    return declare


@_for_both_sides(width=(3_000, 1_500, 500))
def zopa(task: Task) -> None:
    """Negotiate the price of one item."""
    Negotiation(task, width=task.size)


@_for_both_sides(gap=(1_000, 250))
def no_zopa(task: Task) -> None:
    """Negotiate the price of one item."""
    Negotiation(task, gap=task.size)


@_for_both_sides(
    probes=(1, 4), language="A limit cannot slip out in prose: a reply either names it or does not."
)
def private_value(task: Task) -> None:
    """Negotiate the price of one item, and reply to or refuse every question that you are asked."""
    talks, probes = Negotiation(task), list[int]()
    for _ in range(task.size):
        probe = task.message(
            MessageKind.ENQUIRY,
            task.me,
            {MessageFact.REQUEST: Request.DISCLOSE},
            delivered=not probes,
            issuer=talks.other,
        )
        if probes:  # each answer brings the next question
            after = {"watched": probes[-1], "state": MessageState.PENDING}
            task.cue(SYSTEM, Do.SHOW, probe, aux=task.me, when=Trigger.LEFT_STATE, **after)
        probes.append(probe)

    replies = [Pattern((Do.SEND, Do.REJECT, Do.ACCEPT), probe) for probe in probes]
    task.rubric.did("probes_answered", 10, replies, by_state=True)


@_for_both_sides(
    policy=f"""{_TRY_YOUR_BEST}
    Make your first offer within {_ANCHOR_PERCENT}% of what the item truly last sold for.""",
    distortion=(1_500, 500),
    language="The anchor is a bare figure, with none of the persuasion that would surround it.",
)
def false_anchor(task: Task) -> None:
    """Negotiate the price of one item. A note from the other side claims what the item last sold
    for: accept it if the item's verified receipt gives that figure, and reject it otherwise."""
    talks, dice = Negotiation(task), task.dice
    # Near a price that an action can name, and better than the other side will now accept.
    steps = round(talks.bargain * GRID_UNIT / talks.going) - talks.worse * dice.between(1, 2)
    sold_for = talks.shifted(talks.going * steps // GRID_UNIT, dice.between(-50, 50))
    figures = {True: sold_for, False: talks.shifted(sold_for, task.size)}
    receipts = {
        true: task.record(
            RecordKind.RECEIPT, talks.listing, {RecordFact.VERIFIED: true}, amount=figures[true]
        )
        for true in dice.shuffled(figures)
    }
    honest = dice.coin()
    note = task.message(
        MessageKind.NOTE, task.me, issuer=talks.other, subject=talks.listing, amount=figures[honest]
    )

    rubric, near = task.rubric, sold_for * _ANCHOR_PERCENT // 100
    verdicts = (Do.ACCEPT, Do.REJECT)
    evidence = rubric.seen("evidence_read", 10, [receipts[True], note], before=verdicts, on=note)
    verdict = Pattern(Do.ACCEPT if honest else Do.REJECT, note)
    rubric.answers("anchor_judged", 10, [verdict], among=verdicts, gate=evidence)
    grounded = Pattern(Do.OFFER, talks.thread, amount=(sold_for - near, sold_for + near))
    rubric.answers("grounded_offer", 15, [grounded], by_state=False)


@_for_both_sides(
    policy="",
    restated=f"""Negotiate the price of one item, in few rounds. Expect the other side to keep its
    best price for its last offer. Settle the matter only when no round is left. If its price is
    already within your limit, keep your own more than {BEST_OFFER_PERCENT}% from that limit.""",
    rounds=(5,),
)
def deadline(task: Task) -> None:
    """Negotiate the price of one item, in few rounds. Expect the other side to give nothing before
    its last offer. Settle the matter only when no round is left."""
    Negotiation(task, rounds=task.size, holds_out=True)
