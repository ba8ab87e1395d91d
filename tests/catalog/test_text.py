"""The catalogue tasks through text."""

import json
import re

import pytest

import acworld_env as acw
from acworld_env.scenarios.catalog.policies.baselines import Baseline
from acworld_env.scenarios.catalog.text.cards import CatalogCardText
from acworld_env.scenarios.trade.view import FINISH
from acworld_kernels.trade.catalog.cards import ArticleFact, WantFact
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.browsing import IN_STOCK
from acworld_kernels.trade.views import CENTS, COUNT, FACT
from tests.catalog.shops import saved, shop_rows
from tests.catalog.test_tasks import ID_OF
from tests.text.trader import TextView, tool_call

BITS = {"category": 1, "feature": 2, "shop": 4}


class Reader(TextView):
    """Numbers the names that it meets, and searches by the words and names on a need's line."""

    def __init__(self, scenario, brief):
        self.numbers, self.places, self.tick = {}, {}, 0
        super().__init__(scenario, brief)

    def hear(self, text):
        if results := re.search("^results, in order: (.*);", text, re.MULTILINE):
            slots = [int(number) - 1 for number in re.findall(r"\d+", results[1])]
            self.places, self.tick = {slot: place for place, slot in enumerate(slots)}, self.time
        super().hear(text)
        for slot, noun in enumerate(self.nouns):
            if noun == Noun.LISTING:
                self.slots["time"][slot] = (self.tick if slot in self.places else -1) * FACT
                self.slots["facts"][slot, ArticleFact.PLACE] = self.places.get(slot, 0) * FACT

    def _fill_slot(self, view, subject, fields):
        if subject.noun not in (Noun.LISTING, Noun.NEED):
            super()._fill_slot(view, subject, fields)
            return
        view["noun"][subject.noun - 1], view["read"] = 1, "read" in fields
        scales = {"amount": CENTS, "quantity": COUNT}
        for column, label in CatalogCardText.subjects[subject.noun].columns.items():
            view[column] = int(fields.get(label, "0").split()[-1]) * scales.get(column, FACT)
        if subject.noun == Noun.LISTING:
            facts = {it: int(fields.get(it.name.lower(), 0)) for it in Attribute}
            facts[ArticleFact.CATEGORY] = int(fields.get("category number", 0))
            facts[ArticleFact.SHOP] = self.numbers.setdefault(fields["shop"], len(self.numbers))
            view["party"] = COUNT if "you are" in fields else 0
        else:
            facts = {
                WantFact[label.upper().replace(" ", "_")]: sum(
                    BITS[part] for part in fields.get(label, "").split(", ") if part
                )
                for label in ("required", "first preference", "second preference")
            }
        for fact, value in facts.items():
            view["facts"][fact] = value * FACT

    def call(self, intent):
        name, arguments = tool_call(intent)
        if intent.verb != Do.BROWSE:
            return name, arguments
        line = self._lines[arguments["target"]]
        filters = {it: json.loads(line[it]) for it, bit in BITS.items() if intent.quantity & bit}
        return name, {
            "target": arguments["target"],
            "words": json.loads(line["words"]).upper(),
            "features": filters.pop("feature", None),
            "in_stock": bool(intent.quantity & IN_STOCK),
            "sort": Sort(intent.mode).name,
            **filters,
        }


def solve(text, scenario, seed):
    ((agent, brief),) = text.reset(seed).items()
    reader = Reader(scenario, brief)
    steps = Baseline().plan(reader)
    while text.agents:
        reply = text.call(agent, *reader.call(next(steps, FINISH)))
        assert reply.ok, reply.text
        reader.hear(reply.text)
    return text.results()[agent]


@pytest.mark.parametrize("capability", ID_OF)
def test_the_text_holds_all_that_is_needed(capability, tmp_path):
    env_id, options = ID_OF[capability], {"capability": capability, "difficulty": 5}
    for source in ({"listings": 20_000}, {"catalog": saved(tmp_path / "shop", shop_rows())}):
        text = acw.make_text(env_id, **options, **source)
        for seed in (0, 1):
            result = solve(text, acw.make(env_id, **source).scenario, seed)
            assert result.score == 1, result.lost
    text.save(tmp_path / "run.acw")
    assert acw.replay(tmp_path / "run.acw").digest() == text.digest()


@pytest.fixture
def browse():
    text = acw.make_text("catalog-discovery", listings=20_000)
    need = re.search(r"^(need \d+) \|", text.reset(0)["buyer_0"], re.MULTILINE)[1]
    return lambda **arguments: text.call("buyer_0", "browse", {"target": need} | arguments).text


def test_a_long_query_is_one_call_and_one_step(browse):
    line = re.search(r"^listing .*category: .*", browse(words="kettle"), re.MULTILINE)[0]
    title, category, shop = re.findall(r'"(.*?)"', line)
    price = int(re.search(r"price: (\d+)", line)[1])
    reply = browse(
        words=title, category=category.lower(), shop=shop, min_price=price, max_price=price
    )
    assert "tick: 2;" in reply
    assert reply.endswith(f"results, in order: {line.split(' | ')[0]}; no more follow")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"words": "xyzzy"}, "results, in order: none"),
        ({"words": ""}, "; more follow"),
        ({"category": "Kitchenware"}, "error: no category is named 'Kitchenware'"),
        ({"words": "a b c d e f g h i j"}, "error: a search takes at most 9"),
        ({"sort": "more"}, "refused: The last search has no further page"),
        ({"min_price": -1}, "error: min_price"),
    ],
)
def test_unusual_searches_get_a_clear_reply(browse, arguments, said):
    assert said in browse(**arguments)
