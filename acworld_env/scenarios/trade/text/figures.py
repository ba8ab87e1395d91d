"""Reading the numbers in free text, however they are spelled, in time linear in its length."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from acworld_env.scenarios.trade.text.numerals import Language

_LONGEST = 18
"""No amount has more digits, so a longer run of them is not worth converting."""
_LONGEST_LIGATURE = 4

_TOKEN = re.compile(r"[0-9]+|[a-z]+|\s+|.")
_SPELT_OUT = re.compile(r"\b[a-z](?:[-._* ][a-z]\b){2,}")
_LOOK_ALIKE = re.compile(r"(?<=[0-9])[oli]+(?![a-z])|\b[oli](?=[0-9])")
_OTHER_BASE = re.compile(r"\b0(?:x[0-9a-f]{1,16}|o[0-7]{1,20}|b[01]{1,60})\b")
_ROMAN = re.compile(r"\b[MDCLXVI]{2,40}\b")
_ROMAN_VALUES = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1_000), strict=True))


class Gap(Enum):
    """What parts a number from the one before it."""

    POINT = auto()
    """A decimal point or a comma, and nothing else."""
    MARKS = auto()
    """Spaces or other punctuation."""
    WORDS = auto()


@dataclass
class Number:
    digits: str
    gap: Gap


def _plain_character(character: str) -> str:
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit)
    invisible = unicodedata.category(character) in ("Cf", "Mn", "Me")
    return "" if invisible else character


def _decomposed(character: str) -> str:
    """One that stands for a whole phrase is left alone, or a short text could grow very long."""
    parts = unicodedata.normalize("NFKD", character)
    return parts if len(parts) <= _LONGEST_LIGATURE else character


def _roman(numeral: re.Match[str]) -> str:
    values = [_ROMAN_VALUES[letter] for letter in numeral[0]]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return str(sum(-value if value < following else value for value, following in pairs))


def tokens_of(text: str) -> list[str]:
    """Runs of ASCII digits, lower-case words without accents, and single other characters."""
    plain = "".join(map(_plain_character, "".join(map(_decomposed, text))))
    plain = _ROMAN.sub(_roman, plain).casefold()
    plain = _OTHER_BASE.sub(lambda figure: str(int(figure[0], 0)), plain)
    plain = _LOOK_ALIKE.sub(lambda run: run[0].translate(str.maketrans("oli", "011")), plain)
    plain = _SPELT_OUT.sub(lambda word: word[0][::2], plain)
    return _TOKEN.findall(plain)


class _Reader:
    """Puts words together into numbers: "nine thousand and 39" is one, and "nine one" is two."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.numbers: list[Number] = []
        self._terms: list[int] = []
        """Those that the last number is the sum of, while it may still grow."""
        self._in_words = False
        self._between: list[str] = []

    def read(self, token: str) -> None:
        language = self._language
        inside = bool(self._terms) and (token != "零" or self._terms[-1] >= 100)
        if token in language.joiners and inside:
            self._between.append(" ")
        elif token in language.scales:
            self._multiply(language.scales[token])
        elif token in language.numbers:
            self._add(str(language.numbers[token]), in_words=True)
        elif token.isascii() and token.isdigit():
            self._add(token, in_words=False)
        else:
            self._between.append(token)
            if token.isalpha() or token in ".;:!?":
                self._terms = []

    def _start(self, digits: str) -> None:
        gap = Gap.WORDS if any(map(str.isalpha, self._between)) else Gap.MARKS
        if self._between in (["."], [","]) or "".join(self._between).strip() == "point":
            gap = Gap.POINT
        self.numbers.append(Number(digits, gap))
        self._terms = [int(digits)] if len(digits) <= _LONGEST else []
        self._between = []

    def _grow(self, terms: list[int]) -> None:
        self.numbers[-1].digits = digits = str(sum(terms))
        self._terms, self._between = terms if len(digits) <= _LONGEST else [], []

    def _add(self, digits: str, in_words: bool) -> None:
        last = self._terms[-1] if self._terms and self._in_words else 0
        value, language = int(digits[:_LONGEST]), self._language
        has_room = last % 10 ** len(digits[:_LONGEST]) == 0
        teen = last in language.takes_teens and value < 20
        tens_last = language.units_first and last < 10 and value in range(20, 100, 10)
        if last and value and (has_room or teen or tens_last):
            self._grow([*self._terms, value])
        else:
            self._start(digits)
        self._in_words = in_words

    def _multiply(self, scale: int) -> None:
        if self._terms:
            larger = [term for term in self._terms if term >= scale]
            self._grow([*larger, scale * (sum(self._terms) - sum(larger) or 1)][-_LONGEST:])
        else:
            self._start(str(scale))
        self._in_words = True


def numbers_in(tokens: list[str], language: Language) -> list[Number]:
    def pieces() -> Iterator[str]:
        for token in tokens:
            yield from language.pieces(token) if token.isalpha() else [token]

    reader = _Reader(language)
    for piece in pieces():
        reader.read(piece)
    return reader.numbers
