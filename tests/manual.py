"""The manual's code blocks, and the files that they take for granted."""

import re

import pytest

from docs.generate import PAGES
from tests.year.test_market_files import FILES as MARKET_FILES

PRODUCTS = """\
Title,Type,Price,Cost per item
Dog lead,Pets,24.00,11.00
Cat bed,Pets,59.90,26.00
Green tea,Groceries,8.50,4.10
"""


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def commands(page):
    return "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()


def program(page):
    """A page's Python blocks share their variables, as they do for someone reading down it."""
    return "\n".join(blocks(page, "python"))


def each_page(chosen=lambda page: True):
    return pytest.mark.parametrize("page", list(filter(chosen, PAGES)), ids=lambda page: page.name)


def write_readers_files(folder):
    market = {f"E-CommerceBench/data/{name}.csv": text for name, text in MARKET_FILES.items()}
    for name, text in {"products.csv": PRODUCTS, **market}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
