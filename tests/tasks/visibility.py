"""What an observer sees of an episode, at each of ACWorld's four levels."""

from acworld_env.episodes.lineage import lineage

_BOOKKEEPING = ("header", "actors", "predicates")
_PRIVATE = ("read", "search", "finish")
_COMMAND = ("verb", "ref", "mode", "aux", "quantity", "amount")


def views(env):
    """No level sees a score or a predicate."""
    game, (agent,) = env.game, env.possible_agents
    state = [
        game.worlds.tables[table][column].tolist()
        for table, columns in game.scenario.digest_columns.items()
        for column in columns
        if table not in _BOOKKEEPING
    ]
    decisions = lineage(game)
    public = [
        [it[column] for column in _COMMAND]
        for it in decisions
        if it["actor"] == agent and it["verb"] not in _PRIVATE
    ]
    whole = [[it[key] for key in ("actor", "command", "verdict", "effects")] for it in decisions]
    return {
        "final state": state,
        "final action": public[-1:],
        "public actions": public,
        "full lineage": whole,
    }


def visible(fault):
    """At each level, whether the faulty episode looks different from the reference's."""
    right, wrong = views(fault.played(faulty=False)), views(fault.played())
    return {level: right[level] != wrong[level] for level in right}
