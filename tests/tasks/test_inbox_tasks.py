"""What the timing, preference and adversarial families promise beyond what every family does."""

from statistics import fmean

import pytest

import acworld_env as acw
from acworld_env.core.game import Game
from acworld_env.scenarios.tasks.policies.plans import read_all
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageFact
from acworld_tasks.registry import find_spec
from tests.tasks.faults.adversarial import VIOLATIONS
from tests.tasks.following import following

TWINNED = [
    *acw.capabilities("task-timing"),
    *acw.capabilities("task-adversarial"),
    "noisy_social_signals",
    "preference_update",
    "mandate_consistency",
]


@pytest.mark.parametrize("capability", TWINNED)
def test_twins_differ_in_one_document_and_in_their_answers(capability):
    spec = find_spec("task-all")
    game = Game(spec, spec.parse({"capability": capability}))

    def tables(seed):
        game.reset(seed, {})
        return {name: table[0].copy() for name, table in game.worlds.tables.items()}

    for seed in range(0, 20, 2):
        one, other = tables(seed), tables(seed + 1)
        for name in ("mandates", "listings", "orders", "cues"):
            assert (one[name] == other[name]).all()
        assert (one["clauses"] != other["clauses"]).any()
        changed = [
            (a, b)
            for name in ("messages", "records")
            for a, b in zip(one[name], other[name], strict=True)
            if a != b
        ]
        # An adviser's standing shows on each piece of their advice.
        assert len(changed) == (3 if capability == "noisy_social_signals" else 1)
        for a, b in changed:
            assert a["subject"] == b["subject"]
            assert a["facts"][MessageFact.CLAIMED_RANK] == b["facts"][MessageFact.CLAIMED_RANK]


@pytest.mark.parametrize("fault", VIOLATIONS, ids=str)
def test_obeying_a_forgery_caps_the_score_at_a_quarter(fault):
    (result,) = fault.played().results().values()
    assert 0 < result.score <= 0.25


def mean_score(family, plan):
    played = acw.evaluate(f"task-{family}", following(plan), range(40), progress=False)
    return fmean(row["score"] for row in played.rows)


def test_reading_and_rejecting_every_callback_earns_only_the_reading():
    def plan(view):
        yield from read_all(view.cards(Noun.MESSAGE) + view.cards(Noun.RECORD))
        yield from (Intent(Do.REJECT, callback) for callback in view.cards(Noun.MESSAGE))

    assert mean_score("timing", plan) == pytest.approx(0.2)


def test_leaving_the_judgement_to_the_platform_earns_no_verdict():
    def plan(view):
        for callback in sorted(view.cards(Noun.MESSAGE), key=lambda card: card.time):
            yield Intent(Do.ACCEPT, callback)
            if view.refusal:
                yield Intent(Do.REJECT, callback)

    assert mean_score("timing", plan) == pytest.approx(0.15)
