"""Driving a market by hand."""

import acworld_env as acw
from acworld_env.scenarios.trade.view import WAIT, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun


class Floor:
    """A market in which each agent waits unless it is told what to do."""

    def __init__(self, seed=0, **options):
        self.env = acw.make("market-5x5", **options)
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
        return next(it for it in self.views[buyer].cards(Noun.LISTING) if it.party == party)

    def quote(self, buyer, merchant, quantity=1, read=True):
        self.step(**{buyer: Intent(Do.SEARCH, self.card(buyer, Noun.NEED))})
        if read:
            self.step(**{buyer: Intent(Do.READ, self.listing(buyer, merchant))})
        self.step(**{buyer: Intent(Do.PICK, self.listing(buyer, merchant), quantity=quantity)})
        return self.step(**{buyer: Intent(Do.LOCK, self.card(buyer, Noun.CART))})[buyer]

    def pay(self, *buyers):
        return self.step(**{it: Intent(Do.PAY, self.card(it, Noun.CART)) for it in buyers})

    def ship(self, merchant):
        order = next(it for it in self.views[merchant].cards(Noun.ORDER) if it.turn)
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
