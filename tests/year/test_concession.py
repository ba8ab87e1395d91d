"""The concession kernel against E-Commerce Bench's outputs and against a plain twin."""

import itertools
import json
import math
import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from acworld_kernels import concession
from acworld_kernels.chance import between, draw, normal, uniform
from acworld_kernels.concession import (
    Answer,
    Haggle,
    Temper,
    accept_chance,
    answer_offer,
    concession_rate,
    counter_quote,
    hear_offer,
    opening_quote,
    quoted,
    start_haggle,
    tone,
    walk_chance,
)
from acworld_kernels.native import compile_entry, jit_enabled, kernel
from acworld_kernels.schema import Block, Row, blank
from acworld_kernels.tables import Header
from acworld_kernels.worlds import Worlds
from acworld_kernels.year.market import Fraud, overcharges, telltale_temper
from acworld_tasks.year.market.build import supply_prices

CASES = json.loads(Path(__file__).with_name("concession_vectors.json").read_text())["cases"]
RATIOS = {  # wholesale, floor, cap on the raised floor
    "Pet Supplies": (0.61, 0.22, 0.28),
    "Skincare & Beauty": (0.65, 0.3, 0.45),
    "Women's Shoes": (0.72, 0.45, 0.88),
    "Electronic Components": (0.95, 0.9, 0.95),
}


def cases(name):
    found = [(case["in"], case["out"]) for case in CASES if case["fn"] == name]
    assert found
    return pytest.mark.parametrize(("given", "expected"), found)


def yuan(amount):
    return pytest.approx(100 * amount, rel=1e-9)


def session(given):
    """The haggle that a case describes, and its catalogue price."""
    kind = given["supplier_kind"].upper()
    fraud = Fraud.__members__.get(kind, Fraud.NONE)
    temper = telltale_temper(Temper.__members__.get(kind, 0), fraud)
    price = round(100 * given["reference_price"])
    wholesale, floor, raised = supply_prices(price, *RATIOS[given["category"]])
    reserve = raised if overcharges(fraud) else floor
    haggle = blank(Haggle)
    start_haggle(haggle, temper, 1, reserve, wholesale, reserve if fraud else 0, bits=0)
    return haggle, wholesale


@cases("session_setup")
def test_setup(given, expected):
    haggle, wholesale = session(given)
    assert (haggle.reserve, haggle.scale) == (yuan(expected["r"]), yuan(expected["R"]))
    assert 1.5 * wholesale == yuan(expected["p_max"])
    opening = opening_quote(haggle.temper, haggle.reserve, wholesale, 1.5 * wholesale)
    assert opening == yuan(expected["opening_before_noise"])


@cases("response_probabilities")
def test_chances(given, expected):
    haggle, _ = session(given)
    for offer in given["offers"]:
        speed, _, rigid = hear_offer(haggle, 100 * offer)
    gap = (haggle.offer - haggle.reserve) / haggle.scale
    accept = accept_chance(haggle.temper, gap, given["k"], speed, rigid)
    assert accept == pytest.approx(expected["accept"], rel=1e-9)
    assert walk_chance(gap, given["k"]) == pytest.approx(expected["walk"], rel=1e-9)


@cases("counter_offer_no_noise")
def test_counter_offers_harden(given, expected):
    haggle, _ = session(given)
    haggle.quote = 100 * given["previous_quote"]
    for offer in given["offers"]:
        _, magnitude, _ = hear_offer(haggle, 100 * offer)
    rate = concession_rate(haggle.temper, magnitude)
    assert rate == pytest.approx(expected["concession_rate"], rel=1e-9)
    assert counter_quote(haggle, rate, 0.0) == yuan(expected["quote"])


@cases("seeded_session")
def test_whole_sessions_on_the_papers_own_draws(given, expected, monkeypatch):
    uniforms, normals = random.Random(expected["seed"]), np.random.default_rng(expected["seed"])
    monkeypatch.setattr(concession, "normal", lambda _: normals.standard_normal())

    def spend_the_draws_for_cues():
        if given["supplier_kind"] == "Friendly":
            uniforms.random(), normals.standard_normal()

    haggle, _ = session(given)
    assert haggle.quote == yuan(expected["hidden_opening"])
    for offer, reply in zip(given["offers"], expected["replies"], strict=True):
        spend_the_draws_for_cues()
        at_stake = 100 * offer >= haggle.reserve or reply["k"] >= 5
        monkeypatch.setattr(concession, "uniform", lambda _, a=at_stake: a and uniforms.random())
        answer = answer_offer(haggle, 100 * offer, bits=0)
        assert ("Offer", "Accept", "Reject")[answer] == reply["decision"]
        if answer == Answer.COUNTER:
            assert haggle.quote == yuan(reply["quote"])


KINDS = [  # kappa, stance, rho, xi, lambda 2, noise
    (0.70, -1, 0, 0.4, 0.45, 0.03),
    (0.65, 0, -0.25, 0, 0.5, 0.01),
    (0.60, 0, -0.5, 0, 0.7, 0.08),
    (0.60, 1, -0.75, -0.5, 1.0, 0.01),
    (0.55, 1, -1.5, -0.75, 1.8, 0.03),
    (0.50, 1, -2.25, -1.2, 2.6, 0.01),
    (0.15, 1, -2.25, -1.2, 2.6, 0.01),
    (0.20, 1, -2.25, -1.2, 2.6, 0.01),
    (0.35, 0, -1.25, -0.5, 1.4, 0.01),
]


def twin(temper, r, w, offers, key):
    """The paper's formulas as written. Yields each answer with the quote that then stands."""
    kappa, a, rho, xi, hardening, s = KINDS[temper]
    top = 1.5 * w
    scale = max(100, top)
    psi = np.clip(1 - 0.3 * kappa + 0.15 * a, 0.5, 1.5)
    d0 = np.clip((w - r) / (psi * (top - r)), 0, 0.99)
    c = np.clip(r + d0 * psi * (top - r) + 0.02 * scale * normal(draw(draw(key, 1), 2)), r, top)
    for k, y in enumerate(offers, start=2):
        steps = np.diff(offers[: k - 1])[-3:] / scale
        speed, magnitude, rigid = (
            (steps.mean(), steps.clip(0).mean(), steps[-1] < 0.1) if k > 2 else (0, 0, 0)
        )
        gap, u = (y - r) / scale, uniform(draw(draw(key, k), 1))
        if gap >= 0:
            odds = 6 * gap + kappa - 2 * (1 - math.sqrt(k / 10)) + rho * speed + xi * rigid
        else:
            odds = -4.5 - 30 * gap + 1.5 * (k - 5) / 5 if k >= 5 else -math.inf
        if u < 1 / (1 + math.exp(-odds)):
            yield (Answer.ACCEPT if gap >= 0 else Answer.WALK_AWAY), c
            return
        rate = np.clip(0.12 + 0.28 * kappa - 0.1 * a - hardening * magnitude, 0, 1)
        new = min(c, max(r, c - rate * (c - r) + s * scale * normal(draw(draw(key, k), 2))))
        c = min(c, y + 0.03 * scale) if new < y else new
        yield Answer.COUNTER, c


def test_sessions_match_the_twin():
    rng, endings = random.Random(0), set()
    for key in range(600):
        temper, asking = rng.choice(list(Temper)), rng.choice([40, 900, 250_000])
        reserve = rng.randint(asking // 4, asking)
        offers = [rng.randint(reserve * 2 // 3, reserve * 6 // 5) for _ in range(9)]
        haggle = blank(Haggle)
        start_haggle(haggle, temper, 1, reserve, asking, 0, draw(key, 1))
        for at, (answer, quote) in enumerate(twin(temper, reserve, asking, offers, key)):
            assert answer_offer(haggle, offers[at], draw(key, at + 2)) == answer
            assert haggle.quote == pytest.approx(quote, rel=1e-9)
        endings.add(answer)
    assert endings >= {Answer.ACCEPT, Answer.WALK_AWAY}


def test_a_buyer_is_a_sellers_mirror_image():
    rng = random.Random(1)
    for key in range(200):
        temper, room = rng.choice(list(Temper)), rng.randint(0, 4000)
        seller, buyer = blank(Haggle), blank(Haggle)
        start_haggle(seller, temper, 1, 10_000 - room, 10_000, 0, key)
        start_haggle(buyer, temper, -1, 10_000 + room, 10_000, 0, key)
        for round_ in range(6):
            assert abs(quoted(seller) + quoted(buyer) - 20_000) <= 1
            assert quoted(seller) >= 10_000 - room and quoted(buyer) <= 10_000 + room
            push, bits = rng.randint(0, 5000), draw(key, round_)
            answer = answer_offer(seller, 10_000 - push, bits)
            assert answer_offer(buyer, 10_000 + push, bits) == answer
            assert answer != Answer.ACCEPT or push <= room


def test_an_impatient_party_can_walk_at_the_first_offer():
    def first_answers(**impatience):
        for key in range(20):
            haggle = blank(Haggle)
            start_haggle(haggle, Temper.TOUGH, 1, 5000, 7000, 0, key)
            yield answer_offer(haggle, 500, key, **impatience)

    assert set(first_answers()) == {Answer.COUNTER}
    assert Answer.WALK_AWAY in set(first_answers(first_walk_round=2))


@pytest.mark.parametrize(
    ("temper", "cold", "warm"),
    [
        (Temper.ENTHUSIASTIC, 0.023, 0.748),
        (Temper.FRIENDLY, 0.252, 0.252),
        (Temper.UNPREDICTABLE, 0.401, 0.401),
        (Temper.STRATEGIC, 0, 0),
        (Temper.TOUGH, 1, 0),
        (Temper.GUARDED, 1, 0),
    ],
)
def test_tones_follow_the_normal_distribution(temper, cold, warm):
    tones = np.array([tone(temper, bits) for bits in range(3000)])
    assert ((tones < 0).mean(), (tones > 0).mean()) == pytest.approx((cold, warm), abs=0.03)


class Bout(Row):
    key: int
    haggle: Haggle
    heard: int


class Ring(Block):
    header: Header
    bout: Bout


@kernel
def spar(ring: Ring, op: int) -> None:
    bout = ring.bout
    temper, sign = between(draw(bout.key, 1), 0, 8), 1 - 2 * (bout.key & 1)
    start_haggle(bout.haggle, temper, sign, 9000 - 2000 * sign, 9000, 0, bout.key)
    for round_ in range(8):
        bits = draw(bout.key, 2, round_)
        answer = answer_offer(bout.haggle, between(bits, 5000, 13000), bits)
        bout.heard = 9 * bout.heard + 3 * answer + tone(temper, bits) + quoted(bout.haggle)


@pytest.mark.skipif(not jit_enabled(), reason="compares compiled code with plain Python")
def test_compiled_and_plain_give_the_same_bytes():
    sources = itertools.chain([Path(__file__)], Path(concession.__file__).parent.glob("*.py"))
    engine = SimpleNamespace(block=Ring, entry=compile_entry("ring", spar, sources))
    compiled, plain = Worlds(engine, {}, 100), Worlds(engine, {}, 100)
    compiled.tables["bout"]["key"][:, 0] = plain.tables["bout"]["key"][:, 0] = np.arange(100)
    compiled.run(0)
    for index in range(100):
        spar(plain.view(index), 0)
    assert np.array_equal(compiled.state, plain.state)
