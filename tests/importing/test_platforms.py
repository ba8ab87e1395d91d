"""Invented goods under each platform's own headings, read with no options."""

import pytest

from acworld_tasks.catalog.stored import UNLIMITED
from acworld_tasks.importing.listings import import_catalog

# For each export, its listings as (title, variant, category, cents, units that can be bought).
EXPORTS = {
    "woocommerce": (
        """\
ID,Type,SKU,Name,Published,In stock?,Stock,Backorders allowed?,Sale price,Regular price,\
Categories,Parent,Attribute 1 value(s)
1,"simple, virtual",A,Map,1,1,,0,4,5,Paper,,
2,simple,B,Pen,1,0,,0,,2,Desk,,
4,variation,C1,Ink - Red,1,1,parent,0,,3,,id:3,Red
3.0,variable,C,Ink,1,1,7,0,,,Desk,,"Red, Blue"
5,variation,C2,Ink - Blue,1,backorder,'-2,notify,,3.5,,C,Blue
6,variable,D,Pad,'-1,1,,0,,,Paper,,A4
7,variation,D1,Pad - A4,1,1,4,0,,6,,D,A4
8,grouped,E,Set,1,1,,0,,,Desk,,
""",
        [
            ("Map", "", "Paper", 500, UNLIMITED),
            ("Pen", "", "Desk", 200, 0),
            ("Ink", "Red", "Desk", 300, 7),
            ("Ink", "Blue", "Desk", 350, UNLIMITED),
            ("Pad", "A4", "Paper", 600, 0),
        ],
    ),
    "ecwid": (
        """\
type,product_sku,product_name,product_price,product_compare_to_price,product_is_inventory_tracked,\
product_quantity,product_is_available,product_category_1,product_variation_sku,\
product_variation_option_{Size}
product,A,Ink,3,9,true,0,true,Desk,,
product_option,A,,,,,,,,,
product_variation,A,,4,,true,2,,,A1,XL
product,B,Pen,2,,true,5,false,Desk,,
product,C,Map,5,,false,0,true,Paper,,
""",
        [
            ("Ink", "XL", "Desk", 400, 2),
            ("Pen", "", "Desk", 200, 0),
            ("Map", "", "Paper", 500, UNLIMITED),
        ],
    ),
    "shopware 6": (
        """\
id;parent_id;product_number;active;stock;name;price_net;price_gross;purchase_prices_net;categories
a;;S1;1;9;Ink;10;11.9;4;Desk
b;a;S1.1;;3;;;;;
c;a;S1.2;0;2;Ink XL;20;23.8;;
""",
        [("Ink", "", "Desk", 1190, 3), ("Ink", "XL", "Desk", 2380, 0)],
    ),
    "magento": (
        """\
sku,store_view_code,product_type,categories,name,product_online,price,special_price,map_price,qty,\
is_in_stock,manage_stock,use_config_manage_stock,configurable_variations
I-R,,simple,,Ink-Red,1,3.0000,2,1,5.0000,1,0,1,
I-R,de,simple,,Tinte,,4,,,,,,,
I-B,,simple,,Ink-Blue,1,3,,,5,0,1,1,
I,,configurable,Desk,Ink,1,3,,,0,1,0,1,"sku=I-R,color=Red|sku=I-B,color=Blue"
P,,simple,Desk,Pen,2,2,,,9,1,1,1,
M,,virtual,,Map,1,5,,,0,1,0,0,
""",
        [
            ("Ink", "Red", "Desk", 300, 5),
            ("Ink", "Blue", "Desk", 300, 0),
            ("Pen", "", "Desk", 200, 0),
            ("Map", "", "", 500, UNLIMITED),
        ],
    ),
    "shopify": (
        """\
Title,URL handle,Product category,Type,Status,Option1 value,Price,Price / France,\
Inventory tracker,Inventory quantity
Ink,ink,,Desk,active,Red,3,4,shopify,2
,ink,,,,Blue,3,4,,0
Pad,pad,Paper,Desk,active,Default Title,6,7,shopify,0
""",
        [
            ("Ink", "Red", "Desk", 300, 2),
            ("Ink", "Blue", "Desk", 300, UNLIMITED),
            ("Pad", "", "Paper", 600, 0),
        ],
    ),
    "bigcommerce": (
        """\
Item,ID,Name,Type,SKU,Options,Inventory Tracking,Current Stock,Price,Cost Price,Retail Price,\
Sale Price,Categories,Is Visible
Product,1,Ink,physical,I,,variant,0,3,1,4,0.00,23,TRUE
Variant,7,,,I1,Type=Radio|Name=Size|Value=SType=Swatch|Name=Hue|Value=Red[#f00],,2,,,,,,
Variant,8,,,I2,Type=Radio|Name=Size|Value=L,,0,5,,,,,
Image,9,,,,,,,,,,,,
Product,2,Map,digital,M,,none,0,5,0,0,4,,TRUE
""",
        [("Ink", "S / Red", "23", 300, 2), ("Ink", "L", "23", 500, 0), ("Map", "", "", 500, -1)],
    ),
    "bigcommerce, bulk edit": (
        """\
Item Type,Product Name,Product Type,Product Code/SKU,Price,Allow Purchases?,Product Visible?,\
Track Inventory,Current Stock Level
Product,Ink,P,I,3,Y,Y,by product,6
  SKU,"[RT]Size=S,[CS]Hue=Red",,I1,,,,,0
Product,Pen,P,P,2,N,Y,none,0
""",
        [("Ink", "S / Red", "", 300, 6), ("Pen", "", "", 200, 0)],
    ),
    "prestashop": (
        """\
Product ID;Active (0/1);Name *;Categories (x,y,z...);Price tax excluded;Price tax included;\
Wholesale price;Reference #;Quantity;Unit price;Show price (0 = No, 1 = Yes)
1;1;Ink;Desk;10;12;4;I;3;1;1
2;0;Pen;Desk;5;6;2;P;3;;1
""",
        [("Ink", "", "Desk", 1200, 3), ("Pen", "", "Desk", 600, 0)],
    ),
    "wix": (
        """\
handleId,fieldType,name,collection,price,surcharge,visible,inventory,productOptionDescription1
p1,Product,Ink,Desk,3,,true,,Red;Blue
p1,Variant,,,,,true,InStock,Red
p1,Variant,,,,0.5,true,OutOfStock,Blue
""",
        [("Ink", "Red", "Desk", 300, UNLIMITED), ("Ink", "Blue", "Desk", 350, 0)],
    ),
    "squarespace": (
        """\
Product ID [Non Editable],Product Type [Non Editable],Title,SKU,Option Value 1,Price,Sale Price,\
On Sale,Stock,Categories,Visible
a,PHYSICAL,Ink,I1,Red,3,2,Yes,Unlimited,/desk,Yes
,,,I2,Blue,4,0,No,2,,
b,PHYSICAL,Pen,P1,Fine,2,0,No,1,,No
,,,P2,Bold,2,0,No,1,,
""",
        [
            ("Ink", "Red", "/desk", 300, UNLIMITED),
            ("Ink", "Blue", "/desk", 400, 2),
            ("Pen", "Fine", "", 200, 0),
            ("Pen", "Bold", "", 200, 0),
        ],
    ),
    "etsy": (
        'TITLE,DESCRIPTION,PRICE,CURRENCY_CODE,QUANTITY,VARIATION 1 VALUES\nInk,,3,GBP,4,"S,L"',
        [("Ink", "", "", 300, 4)],
    ),
    "google merchant": (
        """\
id\ttitle\tdescription\tprice\tsale_price\tavailability\tproduct_type\titem_group_id\tcolor
1\t"Dawn" ink\t"The best\t3.00 USD\t2.00 USD\tin_stock\tDesk\tI\tRed
2\tPen\tFine\t2.00 USD\t\tout of stock\tDesk\t\t
3\tRuler\t12"\t1.00 USD\t\tpreorder\tDesk\t\t
""",
        [
            ('"Dawn" ink', "Red", "Desk", 300, UNLIMITED),
            ("Pen", "", "Desk", 200, 0),
            ("Ruler", "", "Desk", 100, UNLIMITED),
        ],
    ),
}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "export.csv").write_text(text, encoding="utf-8")
        return import_catalog(tmp_path / "export.csv", **options)

    return load


@pytest.mark.parametrize("platform", EXPORTS)
def test_a_standard_export(load, platform):
    text, expected = EXPORTS[platform]
    shop, report = load(text)
    units = [count * shown for count, shown in zip(shop.stock, shop.published, strict=True)]
    columns = shop.titles, shop.variants, shop.categories, shop.prices, units
    assert list(zip(*columns, strict=True)) == expected
    assert report.products == len(set(shop.titles))
    assert not report.changed


def test_the_choice_among_prices_is_stated_and_a_currency_makes_it(load):
    (note,) = load(EXPORTS["shopware 6"][0])[1].notes
    assert note == "Prices are from 'price_gross'. 'price_net' is a net price."
    text = "Product Title,Variant Price EUR,Variant Price USD\nInk,3,4"
    assert load(text, currency="usd")[0].prices == [400]
    with pytest.raises(ValueError, match="--currency EUR"):
        load(text)


@pytest.mark.parametrize("heading", ["Stock", "Availability", "Status", "Published", "Archived"])
@pytest.mark.parametrize("cell", ["ask us", "?", "n/a"])
def test_a_cell_that_is_not_understood_is_named_and_sells_nothing(load, heading, cell):
    shop, report = load(f"Name,Price,{heading}\nInk,3,{cell}\nPen,2,")
    assert shop.purchasable == [False, True]
    assert [(repr(cell) in tally.reason, tally.rows) for tally in report.changed] == [(True, [2])]


def test_a_stray_quotation_mark_merges_no_rows_and_a_real_quotation_may_span_lines(load):
    with pytest.raises(ValueError, match="row 2 has a quotation mark"):
        load('name,note,price\nInk,"Best,3\nPen,,2\nRuler,12",1')
    for separator in ",\t":
        text = 'name|price|note\nInk|3|"Comes in\nred| green| blue"\nPen|2|'
        text = text.replace("| ", ", ").replace("|", separator)
        assert load(text)[0].prices == [300, 200]


@pytest.mark.parametrize(
    ("table", "stock"),
    [
        ("In stock\nInk,3,1\nPen,2,0", [UNLIMITED, 0]),
        ("In stock\nInk,3,1\nPen,2,12", [1, 12]),
        ("Qty,In stock\nInk,3,5,0\nPen,2,5,2", [0, 5]),
    ],
)
def test_in_stock_is_a_yes_or_a_count_by_its_cells(load, table, stock):
    assert load(f"Name,Price,{table}")[0].stock == stock


@pytest.mark.parametrize(
    "header",
    [
        "Tipo,SKU,Nome,Pubblicato,In stock?,Magazzino,Prezzo in offerta,Prezzo di listino,Genitore",
        "Type,SKU,Naam,Gepubliceerd,Op voorraad?,Voorraad,Actieprijs,Reguliere prijs,Hoofd",
        "Tipo,SKU,Nome,Publicado,Em estoque?,Estoque,Preço promocional,Preço,Ascendente",
        "类型,SKU,名称,已发布,有货?,库存,促销价格,常规售价,父级",
        "タイプ,SKU,名前,公開済み,在庫あり?,在庫,セール価格,標準価格,親",
    ],
)
def test_translated_headings_sell_no_draft_and_nothing_sold_out(load, header):
    rows = "simple,A,Map,-1,1,,4,5,\nsimple,B,Pen,1,0,,,2,\nvariable,C,Ink,1,1,,,,\n"
    shop, _ = load(f"{header}\n{rows}variation,C1,Ink - Red,1,1,7,,3,C")
    assert (shop.titles, shop.prices) == (["Map", "Pen", "Ink"], [500, 200, 300])
    assert (shop.purchasable, shop.stock[2]) == ([False, False, True], 7)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Sold out", "yes"), ("Item is active", "no"), ("Units in stock", "0"), ("Sellable", "N")],
)
def test_other_headings_for_what_cannot_be_bought(load, heading, cell):
    assert load(f"Name,Price,{heading}\nInk,3,{cell}\nPen,2,")[0].purchasable == [False, True]


def test_a_shipping_remark_is_no_stock_status(load):
    assert load("Name,Price,Product Availability\nInk,3,Ships in two days")[0].purchasable == [True]


def test_a_purchase_price_in_another_language_is_not_taken(load):
    assert load("Nom;Prix d'achat;Prix de vente HT\nEncre;1;3")[0].prices == [300]


def test_a_file_without_a_known_status_column_is_said_to_have_none(load):
    (note,) = load("Name,Price,Stock,Tila\nInk,3,1,luonnos")[1].notes
    assert note.startswith("No status column")
