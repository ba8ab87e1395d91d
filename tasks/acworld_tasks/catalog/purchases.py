"""The predicates of a purchase from the catalogue, in its five stages."""

from collections.abc import Mapping, Sequence

from acworld_kernels.tables import Category
from acworld_kernels.trade.catalog.shelf import stand_in
from acworld_kernels.trade.codes import Deed, Do, Noun, ref_to
from acworld_kernels.trade.key import Column
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.shopping import buying
from acworld_tasks.catalog.drafts import checked
from acworld_tasks.catalog.oracle import Solution
from acworld_tasks.catalog.task import CatalogTask
from acworld_tasks.trade.rubric import Item, Pattern, above

DECLINING = (Do.REJECT, Do.DECLINE)
DECIDING = (Deed.BUY, *DECLINING)

Purchases = Mapping[int, Sequence[int]]
"""For each need that is to be met, the articles of which any one is right."""


def _score_grounds(
    task: CatalogTask, proofs: Sequence[int], purchases: Purchases, also: Sequence[int] = ()
) -> int:
    """Search and evidence. Returns the search predicate."""
    steps = [Pattern(Deed.PROVE, aux=proof) for proof in proofs]
    search = task.rubric.did("sound_search", 15, steps, category=Category.EVIDENCE)
    listings = [[stand_in(article) for article in articles] for articles in purchases.values()]
    if purchases:
        needs = [*purchases, *[next(iter(purchases))] * len(also)]
        task.rubric.seen("evidence_read", 10, [*listings, *also], before=DECIDING, on=needs)
    return search


def _right_buys(purchases: Purchases) -> list[Item]:
    return [buying(need, [*map(stand_in, articles)]) for need, articles in purchases.items()]


def _score_outcome(
    task: CatalogTask, decisions: Sequence[Item], total: int, budget: int, choice: int
) -> None:
    """Score that the platform accepted the decisions, and the cash and budget at the end."""
    rubric = task.rubric
    # A gate would also lower the validation stage, so the weight moves to the final state instead.
    weight = 1 if task.has(Reform.UNPAID_GUESSES) else 10
    rubric.did("accepted", weight, decisions, by_state=True)
    spent = [(0, Column.CASH, -total)]
    rubric.decisive(rubric.state("final_state", 20 - weight, spent, gate=choice))
    overspending = Pattern(Deed.SPEND, amount=above(budget))
    rubric.never("within_mandate", 5, overspending, Pattern(Deed.BUY_EXTRA), gate=choice)


def score_needs(
    task: CatalogTask, solutions: Mapping[int, Solution], budget: int, also_read: Sequence[int] = ()
) -> int:
    """Needs that are decided one by one. Returns the choice predicate, as a gate for others."""
    bought = {need: checked(solution.best) for need, solution in solutions.items() if solution.best}
    purchases = {need: best.articles for need, best in bought.items()}
    declines = [Pattern(DECLINING, need) for need in solutions if need not in bought]
    proofs = [task.proof(need, *proof) for need in solutions for proof in solutions[need].proofs]
    search = _score_grounds(task, proofs, purchases, also_read)
    # One right purchase of two is what a fixed search gets.
    halved = (bought and declines) or (len(solutions) > 1 and task.has(Reform.LONGER_ODDS))
    choice = task.rubric.answers(
        "right_choice",
        50,
        [*_right_buys(purchases), *declines],
        among=DECIDING,
        yeses=[True] * len(bought) + [False] * len(declines),
        chance=0.5 if halved else 0.0,
        # Declining everything is a guess, unless a search has shown that nothing fits.
        gate=0 if bought else search,
        by_state=bool(bought),
    )
    total = sum(best.price for best in bought.values())
    _score_outcome(task, [Pattern(DECIDING, need) for need in solutions], total, budget, choice)
    return choice


def score_cart(
    task: CatalogTask, reaches: Mapping[int, int], purchases: Purchases, total: int, budget: int
) -> None:
    """Needs that are met in one checkout if its total fits the budget, and otherwise not at all.

    `reaches` has, for every need, the price under which searches must have shown everything.
    """
    needs, fits = list(reaches), total <= budget
    proofs = [
        task.proof(need, task.world.wants[row].required, reach, needs)
        for row, (need, reach) in enumerate(reaches.items(), start=1)
    ]
    search = _score_grounds(task, proofs, purchases if fits else {})
    if fits:
        paying = Pattern(Deed.SPEND, ref_to(Noun.CART, task.me), amount=total)
        right = [*_right_buys(purchases), paying]
        # Any one item short of the whole cart is worth nothing.
        choice = task.rubric.answers(
            "right_choice", 50, right, among=Do.DECLINE, chance=1 - 1 / len(right)
        )
    else:
        declines = [[Pattern(DECLINING, need) for need in needs]]
        choice = task.rubric.answers(
            "right_choice", 50, declines, among=DECIDING, gate=search, by_state=False
        )
    decided = [[Pattern(DECIDING, need) for need in needs]]
    _score_outcome(task, decided, total if fits else 0, budget, choice)
