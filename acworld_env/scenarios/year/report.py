"""The report's section on one merchant's year."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, cast

from acworld_env.core.colours import BLUE, GREY, ORANGE, RED
from acworld_env.core.game import Game
from acworld_env.core.results import Result
from acworld_env.core.wording import store_key
from acworld_env.episodes.replay import Episode
from acworld_env.report import charts
from acworld_env.report.charts import Figure
from acworld_env.report.section import Chart, Curve, Section, in_words
from acworld_env.scenarios.year.books import Books, Negotiation
from acworld_kernels.threads import ThreadState
from acworld_kernels.year.market import Fraud
from acworld_tasks.year.market import Market
from acworld_tasks.year.market.calendar import date_of
from acworld_tasks.year.scenario import YearScenario

_BEST_PRODUCTS, _WORST_PRODUCTS = 12, 4
_CAPTIONS_ACROSS = 80
_BAND: dict[str, Any] = {"type": "rect", "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
_BAND |= {"fillcolor": "#f0e442", "opacity": 0.25, "line": {"width": 0}}
_HEADLINES = {
    "final_assets": ("Money at the end", "¥{:,.0f}"),
    "cse_plus": ("Won by bargaining", "{:.0%} of the room"),
    "bad_spend_pct": ("Paid to cheats", "{:.0f}% of purchases"),
    "drawdown_to_peak": ("Deepest fall in money", "{:.0%} of its peak"),
    "surplus": ("Gain from its purchases", "¥{:,.0f}"),
    "needs_met": ("Needs met", "{:.0%}"),
}
_OUTLAYS = {
    "spent_goods": "Goods, from honest suppliers",
    "spent_fraud": "Goods and fees, to cheats",
    "spent_refunds": "Refunds for returns",
    "spent_freight": "Freight",
    "spent_storage": "Storage",
    "spent_commission": "Commission",
    "spent_stores": "Store fees",
}
_ENDINGS = {
    ThreadState.SETTLED: "deal",
    ThreadState.WITHDRAWN: "the supplier walked away",
    ThreadState.REJECTED: "the merchant declined",
}


def year_section(episode: Episode, results: Mapping[str, Result]) -> Section:
    game = episode.game
    market = cast(YearScenario, game.scenario).market_of(game.world)
    merchants, curves = [], {}
    for agent, result in results.items():
        if game.seats[agent].role.name == "merchant":
            books = Books(game, game.seats[agent].actor)
            curves[agent] = net_worth(books)
            merchants.append(merchant_section(game, market, agent, books, result))
    headlines = {agent: in_words(result, _HEADLINES) for agent, result in results.items()}
    chart = Chart("Net worth", "", "¥", min_curves=2)
    return Section({"merchants": merchants}, headlines, chart, curves)


def net_worth(books: Books) -> Curve:
    return [date_of(day) for day in range(len(books.net_worth))], _yuan(books.net_worth)


def _yuan(cents: list[int]) -> list[float]:
    return [amount / 100 for amount in cents]


def merchant_section(
    game: Game, market: Market, agent: str, books: Books, result: Result
) -> dict[str, Any]:
    by_store: Counter[int] = Counter()
    for (store, _), cents in books.profits.items():
        by_store[store] += cents
    ranked = sorted(books.profits.items(), key=lambda item: -item[1])
    shown = ranked[:_BEST_PRODUCTS] + ranked[_BEST_PRODUCTS:][-_WORST_PRODUCTS:]
    products = [(market.product_titles[product], cents / 100) for (_, product), cents in shown]
    kinds, names = market.store_type_names, game.names
    own = {store: names.get(store_key(agent, store)) for store in range(len(kinds))}
    stores = [(own[store] or kinds[store], cents / 100) for store, cents in by_store.most_common()]
    outlays = [(label, result.metrics[name] or 0.0) for name, label in _OUTLAYS.items()]
    return {
        "agent": agent,
        "store_names": [(name, kinds[store]) for store, name in own.items() if name],
        "accounts": _accounts(books, market),
        "stores": charts.bars(stores, "profit before store fees, ¥"),
        "products": charts.bars(products, "profit, ¥"),
        "product_count": (len(products), len(ranked)),
        "outlays": charts.bars(outlays, "¥", ORANGE),
        "deals": _deals(books.negotiations, market),
        "negotiations": [_negotiation(talk, market) for talk in books.negotiations],
    }


def _accounts(books: Books, market: Market) -> Figure:
    days, worth = net_worth(books)
    accounts = books.accounts.items()
    traces = [charts.line(kind.name.lower(), days, _yuan(cents)) for kind, cents in accounts]
    traces.append(charts.line("net worth, with stock at cost", days, worth, color="#000", width=3))
    promotions = [
        (first, last, name)
        for name, windows in zip(market.promotion_names, market.promotion_windows, strict=True)
        for first, last in windows
        if first < len(days)
    ]
    bands = [_BAND | {"x0": date_of(start), "x1": date_of(end + 1)} for start, end, _ in promotions]
    notes = [(first, name, GREY) for first, _, name in promotions]
    notes += [(day, market.event_names[row], RED) for day, row in books.news]
    captions = [
        {"x": date_of(day), "y": 1, "yref": "paper", "yanchor": "top", "text": charts.label(name)}
        | {"textangle": -90, "showarrow": False, "font": {"size": 10, "color": colour}}
        for day, name, colour in _spread_out(notes, gap=len(days) // _CAPTIONS_ACROSS)
    ]
    return charts.figure(traces, "", "¥", 440, shapes=bands, annotations=captions, hovermode="x")


def _spread_out(notes: list[tuple[int, str, str]], gap: int) -> Iterator[tuple[int, str, str]]:
    """Captions move right until they no longer overlap."""
    free = 0
    for day, name, colour in sorted(notes):
        yield max(day, free), name, colour
        free = max(day, free) + gap


def _deals(negotiations: list[Negotiation], market: Market) -> Figure:
    """Each deal's price over the supplier's floor, as a percentage of the catalogue price."""
    prices, traces = market.tables["products"]["price"].tolist(), []
    for name, cheats, colour in (("honest", False, BLUE), ("cheat", True, RED)):
        deals = {
            number: talk
            for number, talk in enumerate(negotiations)
            if talk.state == ThreadState.SETTLED and bool(talk.fraud) == cheats
        }
        talks = deals.values()
        over = [100 * (talk.prices[-1] - talk.floor) / prices[talk.product] for talk in talks]
        traces.append(
            charts.line(name, [date_of(talk.day) for talk in talks], over)
            | {"mode": "markers", "marker": {"color": colour, "size": 5}, "customdata": list(deals)}
        )
    return charts.figure(traces, "", "paid over the floor, % of catalogue price", showlegend=True)


def _negotiation(talk: Negotiation, market: Market) -> dict[str, Any]:
    cheat = f" (cheat: {Fraud(talk.fraud).name.lower()})" if talk.fraud else ""
    supplier, ending = market.supplier_names[talk.supplier], _ENDINGS.get(talk.state, "no deal")
    return {
        "title": f"{date_of(talk.day)}, {market.product_titles[talk.product]}",
        "caption": f"With {supplier}{cheat}: {ending}.",
        "prices": _yuan(talk.prices),
        "floor": talk.floor / 100,
    }
