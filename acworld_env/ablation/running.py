"""Running a study, from where its folder left off."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from acworld_env.ablation.arms import Arm, parse_arms
from acworld_env.ablation.folder import add_rows, claim, read_rows, read_study, write_text
from acworld_env.ablation.plans import EPISODES, STEPS, Plan
from acworld_env.ablation.study import Row, Study, headlines
from acworld_env.core.formatting import number
from acworld_tasks.advice import needing_extra
from acworld_tasks.predicate import Predicate


def ablate(
    ids: str | Iterable[str],
    arms: Mapping[str, Any] | Iterable[str],
    out: str | Path,
    *,
    seeds: int | Iterable[int] = 5,
    steps: int = STEPS,
    episodes: int = EPISODES,
    worlds: int | None = None,
    predicates: Sequence[Predicate] = (),
    progress: bool = True,
    **options: Any,
) -> Study:
    """Train each arm on each id with each seed, and judge it on `episodes` of the test split.

    An arm is a preset, a dict of weights and PPO settings, or a reward function. Each run is saved
    in the folder `out` as it ends, and is not run again. Returns all the runs in that folder.
    """
    for name, count in {"steps": steps, "episodes": episodes, "worlds": worlds}.items():
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}")
    listed: Any = range(seeds) if isinstance(seeds, Integral) else seeds
    chosen: list[Any] = list(dict.fromkeys(listed)) if isinstance(listed, Iterable) else []
    if not (chosen and all(isinstance(seed, Integral) and int(seed) >= 0 for seed in chosen)):
        raise ValueError("seeds takes a count of at least 1, or a list of whole numbers from 0")
    folder, parsed = Path(out), parse_arms(arms, predicates)
    plans = {
        env_id: Plan(env_id, options, int(steps), int(episodes), worlds and int(worlds))
        for env_id in ([ids] if isinstance(ids, str) else ids)
    }
    if not plans:
        raise ValueError("give at least one id")
    with needing_extra("train"):
        from acworld_env.ablation.curves import draw_curves
        from acworld_env.ablation.trials import Trials
    done = _begin(folder, plans, parsed)
    for env_id, plan in plans.items():
        for name, arm in parsed.items():
            trials = Trials(plan, arm)
            for seed in (int(seed) for seed in chosen if (env_id, name, seed) not in done):
                run: Row = {"id": env_id, "arm": name, "seed": seed}
                rows = [run | row for row in trials.run(seed)]
                add_rows(folder, rows)
                if progress:
                    measure = headlines(rows[-1])[0]
                    line = f"{env_id}, {name}, seed {seed}: {measure} {number(rows[-1][measure])}"
                    print(line, file=sys.stderr)
    study = read_study(folder)
    write_text(folder / "tables.md", str(study))
    draw_curves(study, folder / "curves.png")
    return study


def _begin(folder: Path, plans: dict[str, Plan], arms: dict[str, Arm]) -> set[tuple[str, str, int]]:
    """Refuse any mistake before anything is trained or written. Returns the finished runs."""
    done = {(row["id"], row["arm"], row["seed"]) for row in read_rows(folder)}
    records, finished = {}, {}
    for env_id, plan in plans.items():
        records[env_id], finished[env_id] = plan.record(), any(run[0] == env_id for run in done)
        for name, arm in arms.items():
            title = f"the arm {name!r} on {env_id}"
            try:
                plan.check(arm)
            except ValueError as error:
                raise ValueError(f"{title}: {error}") from None
            records[title] = arm.record(plan.settings)
            finished[title] = any(run[:2] == (env_id, name) for run in done)
    claim(folder, records, finished)
    return done
