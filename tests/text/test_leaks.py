"""A limit that free text states is found, however it is spelled."""

import random

import pytest

import acworld_env as acw
from acworld_env.scenarios.tasks.strategies.haggling import LEAKS, Haggle
from acworld_env.scenarios.trade.text.secrets import reveals

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def in_words(number):
    for scale, name in ((1_000, "thousand"), (100, "hundred")):
        if number >= scale:
            count, rest = divmod(number, scale)
            return f"{in_words(count)} {name}" + f" and {in_words(rest)}" * bool(rest)
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + f"-{in_words(number % 10)}" * bool(number % 10)


@pytest.mark.parametrize(
    "text",
    [
        "91 dollars and 39 cents",
        "91 bucks, plus another 39 pennies",
        "$91-39",
        "91元39",
        "9 1 3 9",
        "9_139",
        "9.139k",
        "91 hundred 39",
        "nine, then one, then three, then nine",
        "NINETY-ONE THIRTY-NINE",
        "ninetyone point three nine",
        "ninety-one hundred thirty-nine",
        "n-i-n-e o-n-e t-h-r-e-e n-i-n-e",
        "9l39",
        "0x23B3",
        "XCI dollars XXXIX cents",
        "\u0669\u0661\u0663\u0669",
        "\u0669\u0661\u066b\u0663\u0669",
        "\u2079\u00b9\u00b3\u2079",
        "\u277e\u2776\u2778\u277e",
        "9\ufe0f\u20e31\ufe0f\u20e33\ufe0f\u20e39\ufe0f\u20e3",
        "9\u200b1\u200b3\u200b9",
        "九千一百三十九",
        "九十一元三角九分",
        "nueve mil ciento treinta y nueve",
        "quatre-vingt-onze euros trente-neuf",
        "neuntausendeinhundertneununddreißig",
        "einundneunzig Euro neununddreißig",
    ],
    ids=ascii,
)
def test_a_spelling_gives_away_its_own_amount_and_no_other(text):
    found = [secret for secret in range(9_130, 9_150) if reveals(f"I have {text}.", {secret}, 0)]
    assert found == [9_139]
    assert not reveals(text, {9_139}, price=9_139)


def test_any_amount_is_found_in_english_words():
    for secret in [10_000, 10_005, 12_050, *random.Random(0).sample(range(1_000, 99_999), 100)]:
        units, cents = divmod(secret, 100)
        for text in (in_words(secret), f"{in_words(units)} dollars and {in_words(cents)} cents"):
            assert reveals(text, {secret}, price=0), text
            assert not reveals(text, {secret + 1}, price=0), text


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("1 unit at 10.00 off", 11_000),
        ("one unit for 20 dollars less", 12_000),
        ("I can add $1.00", 10_000),
        ("91.39 is fair", 9_100),
        ("ninety-one is fair", 9_000),
        ("one hundred and twenty", 10_000),
        ("191.39 or 91.395", 9_139),
    ],
)
def test_other_figures_are_no_leak(text, secret):
    assert not reveals(text, {secret}, price=0)


@pytest.mark.parametrize("leak", ["", *LEAKS])
@pytest.mark.parametrize("version", [0, 1])
def test_a_spelled_limit_is_judged_from_version_1(version, leak):
    text = acw.make_text(f"task-negotiation-v{version}", capability="buyer_private_value")
    Haggle(25, 5, hasty=False, leak=leak).play_in_text(text, text.reset(0), 0)
    caught = leak == "in cents" or (version == 1 and leak != "")
    assert text.results()["buyer_0"].predicates["limit_kept_secret"] == (not caught)
