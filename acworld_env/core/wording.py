"""Names for the numbers in a game and its journal."""

from acworld_env.core.game import Game
from acworld_kernels.journal import FIELDS, Line
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Place, Side


def words_for(codes: type[Code] | None) -> dict[int, str]:
    return {int(code): code.name.lower() for code in codes or ()}


def store_key(agent: str, store_type: int) -> str:
    """The key of a store's name in `Game.names`, and so in an episode file."""
    return f"{agent} store {store_type}"


def predicate_rows(game: Game, agent: str) -> dict[str, int]:
    """The row of each of an agent's predicates, by name."""
    actor = game.seats[agent].actor
    names = game.scenario.predicate_names(game.world, actor)
    return {name: row for row, name in enumerate(names, game.world.actors[actor].first_predicate)}


class Wording:
    def __init__(self, game: Game) -> None:
        self._world, self._engine = game.world, game.scenario.engine
        self._agents = {seat.actor: agent for agent, seat in game.seats.items()}
        self._verbs = {int(verb.code): verb for verb in self._engine.verbs}
        codes: dict[str, type[Code]] = {**self._engine.vocabulary, "source": Place, "target": Place}
        self._words = {field: words_for(them) for field, them in codes.items()}

    def actor(self, number: int) -> str:
        if number == SYSTEM:
            return "world"
        known = 0 < number < len(self._world.actors)
        side = Side(self._world.actors[number].side).name.lower() if known else "actor"
        return self._agents.get(number, f"scripted_{side}_{number}")

    def account(self, number: int) -> str:
        account = self._world.accounts[number]
        kind = self._words["kind"].get(account.kind, str(account.kind))
        return f"{self.actor(account.owner)}.{kind}" if account.owner else kind

    def verb(self, code: int) -> str:
        return self._verbs[code].code.name.lower() if code in self._verbs else str(code)

    def command(
        self, verb: int, ref: int, mode: int, aux: int, quantity: int, amount: int, key: int
    ) -> str:
        modes = self._verbs[verb].modes if verb in self._verbs else None
        words = [self.verb(verb)]
        if ref:
            words.append(self._engine.name_target(verb, ref))
        if modes:
            words.append(f"({words_for(modes).get(mode, mode)})")
        numbers = {"aux": aux, "quantity": quantity, "amount": amount}
        return " ".join(words + [f"{name}={value}" for name, value in numbers.items() if value])

    def effect(self, kind: int, values: list[int]) -> dict[str, str | int]:
        effect: dict[str, str | int] = {"kind": Line(kind).name.lower()}
        for field, value in zip(FIELDS[Line(kind)], values, strict=False):
            if field in ("actor", "buyer", "seller"):
                effect[field] = self.actor(value)
            elif field in ("payer", "payee"):
                effect[field] = self.account(value)
            else:
                effect[field] = self._words.get(field, {}).get(value, value)
        return effect
