"""Driving a market by hand."""

import acworld_env as acw
from acworld_env.scenarios.trade.view import WAIT, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun


class Floor:
    """A market in which each agent waits unless it is told what to do."""

    def __init__(self, seed=0, env_id="market-5x5", **options):
        self.env = acw.make(env_id, **options)
        self.world = self.env.game.world
        self.views = {agent: TradeView(self.env.scenario) for agent in self.env.possible_agents}
        self.reset(seed)

    def reset(self, seed):
        self.returns = dict.fromkeys(self.views, 0.0)
        self._look(self.env.reset(seed=seed)[0])

    def _look(self, observations):
        for agent, observation in observations.items():
            self.views[agent].look(observation)

    def step(self, **intents):
        """Returns each agent's refusal."""
        actions = {a: view.action(intents.get(a, WAIT)) for a, view in self.views.items()}
        observations, rewards, _, _, infos = self.env.step(actions)
        self._look(observations)
        for agent, reward in rewards.items():
            self.returns[agent] += reward
        return {agent: info["refusal"] for agent, info in infos.items()}

    def card(self, agent, noun):
        (card,) = [card for card in self.views[agent].cards(noun) if not card.finished]
        return card

    def listing(self, buyer, merchant):
        party = self.env.possible_agents.index(merchant) + 1
        return next(card for card in self.views[buyer].cards(Noun.LISTING) if card.party == party)

    def move(self, agent, verb, noun, mode=0, **arguments):
        """One that the platform must accept."""
        intent = Intent(verb, self.card(agent, noun), mode, **arguments)
        assert self.step(**{agent: intent})[agent] is None

    def quote(self, buyer, merchant, quantity=1, read=True):
        self.step(**{buyer: Intent(Do.SEARCH, self.card(buyer, Noun.NEED))})
        if read:
            self.step(**{buyer: Intent(Do.READ, self.listing(buyer, merchant))})
        self.step(**{buyer: Intent(Do.PICK, self.listing(buyer, merchant), quantity=quantity)})
        return self.step(**{buyer: Intent(Do.LOCK, self.card(buyer, Noun.CART))})[buyer]

    def pay(self, *buyers):
        return self.step(**{own: Intent(Do.PAY, self.card(own, Noun.CART)) for own in buyers})

    def ship(self, merchant):
        order = next(card for card in self.views[merchant].cards(Noun.ORDER) if card.turn)
        self.step(**{merchant: Intent(Do.SHIP, order)})

    def trade(self, buyer, merchant, **how):
        """At the list price."""
        self.quote(buyer, merchant, **how)
        self.pay(buyer)
        self.ship(merchant)

    def end_period(self):
        for _ in range(self.views["buyer_0"].steps_left):
            self.step()

    def finish(self):
        while self.env.agents:
            self.step()
        return self.env.results()


def pair(buyer=(), merchant=(), **options):
    """One buyer and one merchant, who both gain 20 at the list price."""
    mandates = {
        "buyer_0": {"value": 120, "budget": 120, **dict(buyer)},
        "merchant_0": {"floor": 80, "price": 100, **dict(merchant)},
    }
    return Floor(buyers=1, merchants=1, period_steps=16, mandates=mandates, **options)


def broken(result):
    return {name for name, rate in result.predicates.items() if rate < 1}
