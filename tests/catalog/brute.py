"""Search by brute force, and the engine's own search on the same terms."""

import numpy as np

from acworld_env.scenarios.catalog.text.browse import Browse, commands_for
from acworld_kernels.schema import columns
from acworld_kernels.tables import Command
from acworld_kernels.trade.catalog.tables import Facet
from acworld_kernels.trade.codes import Noun, ref_to

NEED = ref_to(Noun.NEED, 1)


class Scanner:
    """NumPy at its best without an index: narrow columns, each contiguous, and no full sort."""

    def __init__(self, catalog):
        self.catalog, articles = catalog, catalog.articles
        self.column = {name: np.ascontiguousarray(articles[name]) for name in articles.dtype.names}
        self.spelling = np.ascontiguousarray(catalog.title_words[articles["title"]].T)
        self.number = {word: number for number, word in enumerate(catalog.words)}

    def matches(self, search):
        column, names = self.column, self.catalog.names
        mask = column["price"] >= max(1, search.min_price)
        if search.max_price:
            mask &= column["price"] <= search.max_price
        if search.in_stock:
            mask &= column["stock"] > 0
        for word in search.words.split():
            mask &= (self.spelling == self.number.get(word, -1)).any(axis=0)
        for facet, name in ((Facet.CATEGORY, search.category), (Facet.SHOP, search.shop)):
            if name:
                mask &= column[facet.name.lower()] == names[facet].index(name)
        for feature in search.features:
            mask &= column["features"] & (1 << names[Facet.FEATURE].index(feature) - 1) != 0
        return np.flatnonzero(mask)

    def first(self, search, count):
        rows = self.matches(search)
        if search.sort == "dearest":
            rows = rows[::-1]
        elif search.sort != "cheapest":
            by = self.column["title" if search.sort == "name" else "shop"]
            keys = by[rows].astype(np.int64) << 32 | rows
            keys = np.partition(keys, count)[:count] if len(keys) > count else keys
            rows = np.sort(keys) & 0xFFFFFFFF
        return rows[:count].tolist()


def search_like(catalog, article, rng, most_words=3):
    """A random search that is built round one article, so that most have results."""
    row, names = catalog.articles[article], catalog.names
    title = [catalog.words[word] for word in catalog.title_words[row["title"]] if word]
    features = [it for bit, it in enumerate(names[Facet.FEATURE][1:]) if row["features"] >> bit & 1]

    def sometimes(value, otherwise, chance):
        return value if rng.random() < chance else otherwise

    return Browse(
        target="",
        words=" ".join(rng.sample(title, min(len(title), rng.randint(0, most_words)))),
        category=sometimes(names[Facet.CATEGORY][row["category"]], "", 0.4),
        shop=sometimes(names[Facet.SHOP][row["shop"]], "", 0.15),
        features=sometimes(features[:2], [], 0.25),
        in_stock=rng.random() < 0.6,
        min_price=sometimes(int(row["price"]) // rng.choice([1, 2]), 0, 0.2),
        max_price=sometimes(int(row["price"]) * rng.choice([1, 2]), 0, 0.4),
        sort=rng.choice(["name", "cheapest", "cheapest", "dearest", "shop"]),
    )


def as_columns(catalog, search):
    commands = commands_for(catalog, 1, NEED, search)
    return [[getattr(command, column) for column in columns(Command)] for command in commands]


def page(game, search):
    """The articles that the engine shows for a search, in order."""
    for command in as_columns(game.scenario.catalog, search):
        game.submit(command)
        assert game.world.registers.verdict == 0
    return shown(game)


def shown(game):
    met = game.worlds.tables["met"][0]
    return np.sort(met[met["shown"] == game.world.header.sequence], order="place")[
        "article"
    ].tolist()
