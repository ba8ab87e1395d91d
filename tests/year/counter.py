"""A year played by hand, one command at a time, on a market small enough to reason about."""

from unittest import mock

import numpy as np

import acworld_env as acw
from acworld_kernels.concession import Temper
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Place
from acworld_kernels.year.bargaining import find_talk
from acworld_kernels.year.codes import AccountKind, Do
from acworld_kernels.year.goods import find_good, units_at
from acworld_kernels.year.market import Curve, Fraud, Size
from acworld_kernels.year.tables import balance, in_business, store_of
from acworld_tasks.year.market.build import build_market
from acworld_tasks.year.market.plan import CategoryPlan, ProductPlan, PromotionPlan, SupplierPlan
from acworld_tasks.year.market.sectors import SECTOR_ROWS

PET = SECTOR_ROWS["pet"]
PRICE, WHOLESALE, FLOOR, RAISED_FLOOR = 10_000, 7_000, 4_000, 6_000
LIFETIME = 12
SALE = PromotionPlan("Sale", [(40, 44)], 3.0, 1.0)


def category(name="Pets", sector="pet", **changes):
    products = [ProductPlan(f"{name}{n}", "", "", Size.SMALL, PRICE, 0.1) for n in range(12)]
    frauds = [Fraud.NONE, *Fraud]
    suppliers = [
        SupplierPlan(f"{name} {n}", Temper.FRIENDLY, fraud, LIFETIME)
        for n, fraud in enumerate(frauds)
    ]
    plan = CategoryPlan(
        *(name, sector, Size.SMALL, (PRICE, PRICE), (20_000, 20_000), (0.1, 0.1)),
        *(Curve.LINEAR, 2.0, 0.7, 0.4, 0.6, products, suppliers),
    )
    return plan._replace(**changes)


def make_on(market, env_id="ecom-365-paper", **options):
    with mock.patch("acworld_tasks.year.scenario.generate_market", return_value=market):
        return acw.make(env_id, market_seed=0, **options)


class Counter:
    """Commands are the first merchant's unless `actor` says otherwise."""

    def __init__(self, market=None, seed=0, **options):
        self.env = make_on(market or build_market([category()], [], [SALE]), **options)
        self.env.reset(seed=seed)
        self.game, self.world = self.env.game, self.env.game.world

    def send(self, verb, ref=0, *, mode=0, aux=0, quantity=0, amount=0, key=0, actor=1):
        self.lines = self.game.submit([actor, verb, ref, mode, aux, quantity, amount, key])
        return Reason(self.world.registers.verdict)

    def do(self, verb, ref=0, **arguments):
        assert self.send(verb, ref, **arguments) == Reason.OK

    def sleep(self, nights=1):
        for _ in range(nights):
            for actor in range(1, len(self.world.actors)):
                if in_business(self.world, actor):
                    self.do(Do.END_DAY, actor=actor)
            self.do(Do.NIGHT, actor=SYSTEM)

    def supplier(self, fraud=Fraud.NONE, nth=0):
        return 1 + int(np.flatnonzero(self.table("vendors")["fraud"][1:] == fraud)[nth])

    def table(self, name):
        return self.game.worlds.tables[name][0]

    def talk(self, supplier, product=1, actor=1):
        good = find_good(self.world, actor, product)
        return self.world.talks[find_talk(self.world, good, supplier)]

    def buy(self, units, supplier=None, product=1, actor=1, key=0):
        """At the catalogue price or better. Returns the last verdict."""
        terms = {"aux": supplier or self.supplier(), "quantity": units, "actor": actor, "key": key}
        reason = self.send(Do.OFFER, product, amount=WHOLESALE, **terms)
        talk = self.talk(terms["aux"], product, actor)
        return self.send(Do.ACCEPT, product, amount=talk.price, **terms) if talk.good else reason

    def stock(self, units, supplier=None, product=1, actor=1, price=PRICE):
        """Buy, wait for the delivery, and put all of it on the shelf of a pet store."""
        assert self.buy(units, supplier, product, actor) == Reason.OK
        while self.units(Place.INBOUND, product, actor):
            self.sleep()
        self.send(Do.OPEN_STORE, PET, actor=actor)
        arrived = self.units(Place.WAREHOUSE, product, actor)
        self.do(Do.PUBLISH, product, aux=PET, quantity=arrived, amount=price, actor=actor)

    def trade(self, days, speed=0):
        for _ in range(days):
            self.send(Do.SHIP, PET, mode=speed)
            self.send(Do.WITHDRAW)
            self.sleep()

    def units(self, place, product=1, actor=1):
        return units_at(self.world, find_good(self.world, actor, product), place)

    def good(self, product=1, actor=1):
        return self.world.goods[find_good(self.world, actor, product)]

    def store(self, kind=PET, actor=1):
        return store_of(self.world, actor, kind)

    def money(self, kind=AccountKind.BANK, actor=1):
        return balance(self.world, actor, kind)

    def paid(self, purpose):
        journal = self.game.journal
        return int(journal[(journal[:, 0] == Line.MONEY) & (journal[:, 4] == purpose), 3].sum())

    def result(self, agent="merchant_0"):
        return self.env.results()[agent]
