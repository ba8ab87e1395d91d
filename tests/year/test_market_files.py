"""`market=PATH`: folders in E-Commerce Bench's format."""

import csv
import io
import re

import numpy as np
import pytest

from acworld_kernels.concession import Temper
from acworld_kernels.year.market import Curve, Fraud, Size
from acworld_tasks.year.market import load_market, sheet
from tests.samples import sample, saved
from tests.year.markets import audit

FILES = {
    "store_types": "store_type_id,store_type_name,tier\npet,Pets,2\n",
    "category_params": """\
category,store_type,default_size,ref_price_min,ref_price_max,monthly_sales_min,monthly_sales_max,\
return_rate_min,return_rate_max,elasticity_type,elasticity_param,wholesale_ratio,cost_floor_ratio,\
scam_cap_ratio
Fish,pet,Large,10,2000,300,1500,0,0.03,constant_elasticity,2.125,0.6,0.2,0.28
Birds,pet,Small,1,5,0,50,0,0.03,linear,3,0.6,0.2,0.28
Tea,food_beverage,Small,1,50,0,50,0.1,0.2,linear,3,0.8,0.6,0.95
""",
    "products": """\
product_id,category,brand,title,size,reference_price,return_rate
00a1,Fish,Reef,"Tank, 200 l",XLarge,1250.50,0.0125
00b2,Tea,,Oolong,Small,20,0.15
""",
    "suppliers": """\
supplier_id,supplier_name,supplier_type,personality,fraud_type,categories_served,\
bankruptcy_threshold
S1,Leaf Trade,good,Tough,,Tea,10
S2,Leaf Trade,bad,Adversarial,qty_bait,Fish,20
""",
    "events": """\
event_name,start_date,duration_days,demand_effects,supply_effects
Gale,02-01,3,"{""pet"": 0.5}","{""delivery_delay_multiplier"": 2, ""affected_categories"": ""all""}"
""",
    "promotions": """\
event_name,periods,max_demand_multiplier,elasticity_boost
Sale,01-03:01-04|12-31:12-31,2.5,1.8
""",
}


@pytest.fixture
def load(tmp_path):
    def load(**changed):
        for name, text in (FILES | changed).items():
            (tmp_path / f"{name}.csv").write_bytes(text.encode(errors="surrogateescape"))
        return load_market(tmp_path)

    return load


def test_every_figure_arrives(load):
    market = load()
    audit(market)
    assert market.category_names == ("", "Tea", "Fish")
    assert market.product_ids[2] == "00a1" and market.product_titles[2] == "Tank, 200 l"
    pet, tables = market.store_type_ids.index("pet"), market.tables
    tank = (pet, 2, Size.XLARGE, 125050, 75030, 25010, 35014, 0.0125)
    assert tables["products"][2].tolist() == tank
    assert tables["products"][1]["raised_floor"] == 1600  # no more than the catalogue price
    fish = tables["categories"][["curve", "elasticity", "base_demand"]][2]
    assert fish.tolist() == pytest.approx((Curve.CONSTANT_ELASTICITY, 2.125, 2.25))
    # Birds have no products, and still halve what one category may sell.
    assert tables["store_types"][["daily_cost", "category_share"]][pet].tolist() == (100_00, 0.6)
    assert tables["suppliers"][1].tolist() == (1, Temper.TOUGH, Fraud.NONE, 10)
    assert tables["suppliers"][2]["fraud"] == Fraud.QTY_BAIT
    gale = tables["events"][1]
    assert (gale["first_day"], gale["demand"][pet], set(gale["delay"][1:])) == (31, 0.5, {2})
    assert market.promotion_windows[1] == ((2, 3), (364, 364))


def test_the_papers_own_sample():
    market = load_market(sample("ecom-bench"))
    audit(market)
    assert [len(table) - 1 for table in market.tables.values()] == [12, 17, 90, 168, 10, 8]
    assert np.count_nonzero(market.tables["suppliers"]["fraud"]) == 46
    assert (market.tables["promotions"]["waits"][1:] == 0).sum() == 66
    assert market.tables["events"]["days"].sum() == 57
    assert market.tables["products"]["price"][market.product_ids.index("87fbbbc23e76")] == 34759
    assert not any("sup-" in email for email in market.supplier_emails)


def swapped(rows, pattern, replacement):
    return [[re.sub(pattern, replacement, cell) for cell in row] for row in rows]


VARIANTS = {
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "continental": lambda rows: saved(swapped(rows, r"^(\d+)\.", r"\1,"), delimiter=";"),
    "byte-order mark": lambda rows: "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL),
    "titles": lambda rows: saved([["My market"], [], *swapped(rows[:1], "_", " "), *rows[1:]]),
    "capitals": lambda rows: saved(swapped(rows, r"^[a-z_]+$|^Small$", lambda it: it[0].upper())),
    "blank rows": lambda rows: saved([rows[0], [], ["", ""], *rows[1:], [" "]]),
    "reversed": lambda rows: saved(row[::-1] for row in rows),
    "money": lambda rows: saved(swapped(swapped(rows, "^1250", "¥1,250"), "^2000$", "2,000")),
    "percentages": lambda rows: saved(swapped(rows, r"^0\.0125$", "1.25%")),
    "dates": lambda rows: saved(swapped(rows, "^02-01$", "1-Feb")),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_another_way_of_saving_gives_the_same_market(load, variant):
    files = {it: VARIANTS[variant]([*csv.reader(io.StringIO(FILES[it]))]) for it in FILES}
    assert files != FILES and load(**files).fingerprint == load().fingerprint


@pytest.mark.parametrize("slip", ["Kids\u2019 tea", "KIDS' TEA"])
@pytest.mark.parametrize("file", ["category_params", "products", "suppliers"])
def test_one_files_spelling_of_a_category_changes_nothing(load, file, slip):
    files = {name: text.replace("Tea", "Kids' tea") for name, text in FILES.items()}
    files["suppliers"] += "".join(f"T{n},Shop {n},good,Tough,,Kids' tea,9\n" for n in range(9))
    slipped = {file: files[file].replace("Kids' tea", slip)}
    assert load(**files | slipped).fingerprint == load(**files).fingerprint


def test_another_figure_gives_another_fingerprint(load):
    assert (
        load(products=FILES["products"].replace(",20,", ",21,")).fingerprint != load().fingerprint
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("products", ",20,", ",ask,", "line 3: reference_price 'ask' is not a number"),
        ("products", ",20,", ",-1,", "must be from 0.01 to 1,000,000"),
        ("products", ",20,", ",,", "line 3: reference_price is empty"),
        ("products", ",20,", ",1.250,", "reference_price '1.250' reads two ways"),
        ("products", "1250.50", "1,250.50", "row 2 has 8 cells under a header of 7"),
        ("products", "00b2", "00A1", "product_id '00A1' is there twice"),
        ("products", "Tea", "Coffee", "'Coffee' is not in category_params.csv"),
        ("products", "Tea", "Birds", "'Birds' has no supplier"),
        ("products", "Small", "Tiny", "is not one of small, medium, large, xlarge"),
        ("products", "reference_price", "price", "has no column reference_price"),
        ("products", "product_id", "id", "has no column product_id"),
        ("products", ' l"', " l", "row 2 has a quotation mark that is never closed"),
        ("products", "Oolong", "Th\udce9", "is not utf-8 text"),
        ("category_params", "food_beverage", "food", "is not one of food_beverage, home_living"),
        ("category_params", "0.8,0.6", "0.5,0.6", "wholesale_ratio '0.5' must be from 0.6 to 1"),
        ("category_params", "1500", "1500.5", "must be a whole number"),
        ("suppliers", "Tough,", "Tough,vip_fee", "does not fit a good supplier"),
        ("suppliers", "qty_bait", "", "fraud_type is empty"),
        ("events", "02-01", "02-29", "as MM-DD"),
        ("events", "pet", "pets", "names 'pets', which is not"),
        ("events", "0.5", "-1", "needs factors from 0 to 20"),
        ("events", "0.5}", "0.5", "is not a JSON object"),
        ("promotions", "01-04", "01-02", "ends before it starts"),
        ("store_types", ",2", ",4", "must be from 1 to 3"),
    ],
)
def test_a_mistake_is_named_in_one_line(load, name, old, new, message):
    with pytest.raises(ValueError, match=re.escape(message)) as error:
        load(**{name: FILES[name].replace(old, new)})
    assert f"{name}.csv" in str(error.value) and "\n" not in str(error.value)


def test_missing_and_oversized_files(load, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="is not a folder"):
        load_market(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"has no file store_types\.csv"):
        load_market(tmp_path)
    with pytest.raises(ValueError, match="the limit of 32 rows"):
        load(promotions=FILES["promotions"] + "Another\n" * 32)
    monkeypatch.setattr(sheet, "MAX_FILE_BYTES", 10)
    with pytest.raises(ValueError, match="over the limit"):
        load()
