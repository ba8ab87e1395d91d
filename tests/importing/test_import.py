"""Exports as shops and spreadsheets save them give the right listings, or say what is wrong."""

import csv
import io
import re

import pytest

from acworld_tasks.catalog.stored import UNLIMITED
from acworld_tasks.importing import export
from acworld_tasks.importing.listings import import_catalog
from tests.samples import sample, saved

SHOP = """\
Handle,Title,Body (HTML),Vendor,Type,Status,Option1 Value,Variant SKU,Variant Inventory Tracker,\
Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Cost per item
mug,"Mug, ""Café"" style","<p>Two
lines</p>",Kiln,Kitchen,active,Small,M1,shopify,4,deny,9.50,12.00,4.00
mug,,,,,,Large,M2,shopify,0,deny,12.25,,
mug,,,,,,,,,,,,,
sofa,Sofa,,Loom,Home,draft,Default Title,S1,shopify,0,continue,1299.00,,
gift,Gift wrap,,Loom,Home,active,Default Title,G1,,0,deny,2,,
"""


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        path = tmp_path / "export [1].csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return import_catalog(path, **options)

    return load


def test_a_shopify_export(load):
    catalog, report = load(SHOP)
    assert catalog.titles == ['Mug, "Café" style'] * 2 + ["Sofa", "Gift wrap"]
    assert catalog.variants == ["Small", "Large", "", ""]
    assert catalog.merchants == ["Kiln", "Kiln", "Loom", "Loom"]
    assert catalog.categories == ["Kitchen", "Kitchen", "Home", "Home"]
    assert catalog.products == [0, 0, 1, 2]
    assert (catalog.prices, catalog.costs) == ([950, 1225, 129900, 200], [400, 0, 0, 0])
    assert catalog.stock == [4, 0, UNLIMITED, UNLIMITED]
    assert catalog.purchasable == [True, False, False, True]
    assert (report.rows, report.listings, report.min_price, report.max_price) == (5, 4, 2, 1299)
    assert [(it.reason, it.rows) for it in report.left_out] == [("no price", [4])]


def repriced(rows, form, marks=".,"):
    """With each price rewritten: `marks` are the decimal mark and the thousands separator."""
    at = [name.strip().lower() in ("price", "variant price") for name in rows[0]].index(True)

    def rewritten(cell):
        number = f"{float(cell.replace(',', '.')):,.2f}"
        return form.format(number.translate(str.maketrans(".,", marks)))

    body = [[*row[:at], row[at].strip() and rewritten(row[at]), *row[at + 1 :]] for row in rows[1:]]
    return [rows[0], *body]


VARIANTS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "bars": lambda rows: saved(rows, delimiter="|"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "byte-order mark": lambda rows: "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL),
    "old line ends": lambda rows: saved(rows).replace("\r\n", "\r"),
    "capitals": lambda rows: saved([[name.upper() for name in rows[0]], *rows[1:]]),
    "reversed": lambda rows: saved(row[::-1] for row in rows),
    "title": lambda rows: saved([["Price list, May"], [], *rows], delimiter=";"),
    "group names": lambda rows: saved([["Product", "", "Prices"], *rows]),
    "separator line": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "blank rows": lambda rows: saved([rows[0], [], [""] * len(rows[0]), *rows[1:], [" "]]),
    "trailing separator": lambda rows: saved([rows[0], *([*row, ""] for row in rows[1:])]),
    "signs": lambda rows: saved(repriced(rows, "${}")),
    "continental": lambda rows: "Export\n" + saved(repriced(rows, "{} €", ",."), delimiter=";"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_another_way_of_saving_gives_the_same_catalogue(load, variant):
    rows = list(csv.reader(io.StringIO(SHOP)))
    assert load(VARIANTS[variant](rows))[0].fingerprint == load(SHOP)[0].fingerprint


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "shopify_export": (21, 20, 21, 21, 9.99, 750.00, 2345.84),
        "solidus_image_row": (3, 1, 2, 2, 5.00, 5.00, 10.00),
        "spree_products": (211, 37, 87, 87, 34.99, 879.99, 17069.17),
        "shopware5_decimal_comma": (98, 90, 98, 98, 0.49, 349.99, 4167.54),
        "vendure_padded": (11, 4, 10, 10, 4.16, 910.70, 1106.36),
    }.items(),
)
def test_five_platforms_own_samples_and_their_variants(load, name, expected):
    path, currency = sample(f"catalogs/{name}.csv"), "USD" if "spree" in name else None
    _, it = import_catalog(path, currency=currency)
    counts = it.rows, it.products, it.listings, it.purchasable
    assert (*counts, it.min_price, it.max_price, it.sum_of_prices) == expected
    assert it.listings + sum(tally.count for tally in it.left_out) == it.rows
    with path.open(encoding="utf-8") as file:
        rows = [*filter(None, csv.reader(file, delimiter=";" if "shopware" in name else ","))]
    for variant, save in VARIANTS.items():
        assert load(save(rows), currency=currency)[1].fingerprint == it.fingerprint, variant


@pytest.mark.parametrize(
    ("text", "options", "prices"),
    [
        ("Name;Preis\nTasse, groß, blau;12,50\nSofa;1.299", {}, [1250, 129900]),
        ('name,price\n12" pizza,7\n9" pie,6', {}, [700, 600]),
        ('name,price\nSofa,"1,299"', {"decimal": "point"}, [129900]),
        ("name,price_cents\nMug,950", {}, [950]),
        ("name,Regular price,Sale price\nMug,9,", {}, [900]),
        ("name,Regular price,Sale price\nMug,9,7", {"columns": {"price": "sale PRICE"}}, [700]),
        ("What;Amount\nMug;9,5", {"columns": {"name": "What", "price": "Amount"}}, [950]),
        ("name,price\nMug,$9\nMug,8 €\nCup,7 EUR", {"currency": "eur"}, [800, 700]),
        ("name,price\nMug,$9\nMug,8 €\nCup,7 USD", {"currency": "USD"}, [900, 700]),
        ("name,Old price,Price,Date sale price ends\nMug,12,9,2026", {}, [900]),
        ("name,sku,price\nMug,M,9\nMug,M,8", {"columns": {"sku": ""}}, [900, 800]),
        ("name,price\nCafé,9 €".encode("cp1252"), {"encoding": "cp1252"}, [900]),
        ("name\tprice\nCafé\t9".encode("utf-16"), {"encoding": "utf-16"}, [900]),
        ('name price\n"Tea mug" 9', {"separator": " "}, [900]),
        ("name~price\nMug~9", {"separator": "~"}, [900]),
        ('name,price,stock\nMug,9.50,"1,200"', {}, [950]),
    ],
)
def test_plain_tables(load, text, options, prices):
    assert load(text, **options)[0].prices == prices


def test_what_is_left_out_or_changed_is_reported_with_its_row(load):
    rows = ["Mug,9.5,3", "", "Cup,ask,1", ",4,1", "Pin,0,1", "Jet,2000000000,1", "Nut,0.125,lots"]
    catalog, report = load("\n".join(["name,price,qty", *rows, "x" * 300 + ",1,-2", "Total,15,"]))
    assert (catalog.prices, catalog.stock) == ([950, 13, 100], [3, 0, 0])
    assert {it.reason: it.rows for it in report.left_out + report.changed} == {
        "the price is not a number": [4],
        "no name": [5],
        "the price is not positive": [6],
        "the price is over the limit of 1,000,000,000": [7],
        "price rounded to the cent": [8],
        "stock 'lots' is not understood, so taken as sold out": [8],
        "text cut to 200 characters": [9],
        "a row of totals": [10],
    }


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('name,Price\nMug,9\nSofa,"1,299"', {}, "row 3, column 'Price': '1,299' could mean 1299"),
        ("name,Price,Updated price\nMug,9,7", {}, "'Price' or 'Updated price'"),
        ("name,price,price\nMug,9,7", {}, "could be in column 'price' or 'price'"),
        ("name,price\nMug,$9\nCup,£8", {}, "column 'price' has prices in $, GBP; choose one"),
        ("name,Price (EUR)\nMug,9", {"currency": "USD"}, "has prices in EUR, and none in USD"),
        ("name,sku,price\nMug,M,9\nMug,M,8", {}, "rows 2 and 3 give 'M' two prices"),
        ("name,price\nSofa,1,299.00", {}, "row 2 has 3 cells under a header of 2"),
        ("name,price,note\nSofa,1,299.00,\nMug,9,", {}, "row 2 has 4 cells under a header of 3"),
        ("name,price\n" + "Mug,9\n" * 99 + "A,1,2,3,4,5", {}, "row 101 has 6 cells"),
        ('name,price\nMug,9\n"Cup,8\nPot,7', {}, "quotation mark"),
        ('name,price\n"Cup,8\n"Pot",7', {}, "quotation mark"),
        ("name,cost\nMug,9", {}, "no price column was recognised among 'name', 'cost'"),
        ("what,price\nMug,9", {}, "no name column"),
        ("name,price\nMug,9", {"columns": {"price": "prise"}}, "did you mean 'price'?"),
        ("name,price\nMug,9", {"columns": {"title": "name"}}, "no field 'title'"),
        ("name,price\nMug,free", {}, "no row is a listing: the price is not a number (1)"),
        ("name,price\n", {}, "no rows"),
        (" \n", {}, "it is empty"),
        ("name,price\nCafé,9".encode("cp1252"), {}, "not utf-8 text"),
        ("name,price\nMug,9", {"encoding": "klingon"}, "no text encoding 'klingon'"),
        ("name,price\nMug,9", {"separator": "tab"}, "must be one character"),
    ],
)
def test_doubt_is_refused_in_one_line(load, text, options, message):
    with pytest.raises(ValueError, match=re.escape(message)) as error:
        load(text, **options)
    assert "\n" not in str(error.value) and "export [1].csv" in str(error.value)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS"])
def test_limits(load, monkeypatch, limit):
    monkeypatch.setattr(export, limit, 3)
    with pytest.raises(ValueError, match="the limit of"):
        load(SHOP)
