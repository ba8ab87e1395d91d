"""The words for numbers in the languages that the check for leaks reads. They have no accents."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

_VALUES = (*range(20), *range(20, 100, 10))


def _counting(words: str) -> dict[str, int]:
    """From 0 to 19 and then the tens. A bar parts alternatives, and a dash stands for no word."""
    pairs = zip(words.split(), _VALUES, strict=False)
    return {word: value for names, value in pairs for word in names.split("|") if word != "-"}


@dataclass(frozen=True)
class Language:
    numbers: Mapping[str, int]
    scales: Mapping[str, int]
    """Words that multiply what comes before them."""
    joiners: tuple[str, ...] = ()
    """Words that may stand inside one number, as "and" does."""
    takes_teens: tuple[int, ...] = ()
    """Tens to which a number under 20 is added, as in soixante-douze."""
    units_first: bool = False
    """As in einundzwanzig."""

    @cached_property
    def _pieces(self) -> re.Pattern[str]:
        known = [*self.numbers, *self.scales, *self.joiners]
        return re.compile("|".join(sorted(known, key=len, reverse=True)))

    def pieces(self, word: str) -> list[str]:
        """The numerals that a word is run together from, or else just the word."""
        pieces = self._pieces.findall(word)
        return pieces if "".join(pieces) == word else [word]


LANGUAGES = (
    Language(
        _counting(
            "zero|oh|o|nought one two three four five six seven eight nine ten eleven twelve "
            "thirteen fourteen fifteen sixteen seventeen eighteen nineteen "
            "twenty thirty forty|fourty fifty sixty seventy eighty ninety"
        ),
        {"hundred": 100, "thousand": 1_000, "grand": 1_000, "k": 1_000, "million": 10**6},
        ("and",),
    ),
    Language(
        _counting("〇 一|壹 二|两|兩|贰|貳 三|叁|參 四|肆 五|伍 六|陆|陸 七|柒 八|捌 九|玖")  # noqa: RUF001
        | {"零": 0},
        {
            "十": 10,
            "拾": 10,
            "百": 100,
            "佰": 100,
            "千": 1_000,
            "仟": 1_000,
            "万": 10**4,
            "萬": 10**4,
        },
        ("零",),
    ),
    Language(
        _counting(
            "cero un|uno|una dos tres cuatro cinco seis siete|sete ocho nueve|nove diez|dieci once "
            "doce trece catorce quince - - - - "
            "veinte|veinti treinta cuarenta cincuenta sesenta setenta ochenta noventa"
        )
        | {"quinientos": 500},
        {"cien": 100, "ciento": 100, "cientos": 100, "mil": 1_000},
        ("y",),
    ),
    Language(
        _counting(
            "zero un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze "
            "quinze seize - - - - trente quarante cinquante soixante septante huitante nonante"
        ),
        {"vingt": 20, "vingts": 20, "cent": 100, "cents": 100, "mille": 1_000},
        ("et",),
        takes_teens=(60, 80),
    ),
    Language(
        _counting(
            "null ein|eins zwei|zwo drei vier funf|fuenf sechs sieben acht neun zehn elf "
            "zwolf|zwoelf dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn neunzehn "
            "zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig"
        ),
        {"hundert": 100, "tausend": 1_000},
        ("und",),
        units_first=True,
    ),
)
