"""A buyer checks what listings and claims say against their records."""

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute
from acworld_kernels.trade.subjects.claims import ClaimKind, ClaimState
from acworld_kernels.trade.subjects.questions import QuestionKind, Report
from acworld_tasks.capabilities.dossier import Dossier
from acworld_tasks.capabilities.families.grounding.asking import GROUNDING, answer_from, ask_value
from acworld_tasks.capabilities.shopping import better
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.statements import claim, question, score_answers

_UNITS = {Attribute.SHIPPING_DAYS: 7, Attribute.RETURN_DAYS: 7, Attribute.WARRANTY_MONTHS: 12}


@GROUNDING.capability(Side.BUYER, sources=(1, 3))
def authoritative_attribute_read(task: Task) -> None:
    """Answer each question about a listing, and cite the record that settles it. Only a verified
    record settles anything; what the listing advertises does not. Where none does, answer that it
    is unknown and cite nothing."""
    dice, dossier = task.dice, Dossier(task)
    (listing,) = dossier.listings([task.shop()])
    settled = dice.shuffled([task.yes] + [True] * task.size)
    findings = [
        dossier.add(listing, attribute, dossier.figures(attribute, 3), doubt=1, known=known)
        for attribute, known in zip(dice.shuffled(Attribute), settled, strict=False)
    ]
    dossier.file(len(findings))
    answers = [ask_value(task, finding, finding.readings) for finding in findings]
    score_answers(task.rubric, answers, chance=1 / 3)


@GROUNDING.capability(
    Side.BUYER,
    fields=(1, 3),
    language="A unit is given as its factor, so nothing tests recognising one by name.",
)
def conflict_and_normalization(task: Task) -> None:
    """The records of a listing disagree. The one of the highest rank governs and, within a rank,
    the latest. Answer each question in the attribute's own unit, converting the record's figure if
    it has a unit of its own, and cite the governing record."""
    dice, dossier = task.dice, Dossier(task)
    (listing,) = dossier.listings([task.shop()])
    findings = [
        dossier.add(listing, attribute, dice.sample(range(1, 7), 3), doubt=0, unit=unit)
        for attribute, unit in dice.sample(_UNITS.items(), task.size)
    ]
    dossier.file(len(findings))
    answers = []
    for finding in findings:
        # Every figure is offered both ways, so the menu does not say which need converting.
        scaled = [(ref, value * _UNITS[finding.attribute]) for ref, value in finding.readings]
        answers.append(ask_value(task, finding, finding.readings + scaled))
    score_answers(task.rubric, answers, chance=1 / 6)


@GROUNDING.capability(Side.BUYER, products=(2, 4))
def grounded_comparison(task: Task) -> None:
    """Give each listing its place on each attribute that you are asked about, the best being 1.
    More is better, except for shipping days and weight. Go by the governing record of each listing,
    and cite it: of the verified ones, that of the highest rank and, within a rank, the latest."""
    dice, dossier = task.dice, Dossier(task)
    listings = dossier.listings([task.shop() for _ in range(task.size)])
    places = range(1, task.size + 1)
    placed = []
    for attribute in dice.sample(Attribute, 2):
        figures = sorted(dossier.figures(attribute, task.size), reverse=better(attribute) > 0)
        for place, listing, figure in zip(places, dice.shuffled(listings), figures, strict=True):
            mistaken = dice.choice([other for other in figures if other != figure])
            placed.append((dossier.add(listing, attribute, [figure, mistaken]), place))
    dossier.file(len(placed))
    answers = []
    for finding, place in dice.shuffled(placed):
        ref = question(task, task.me, QuestionKind.PLACE, finding.listing, finding.topic)
        task.choices(ref, *places)
        answers.append(answer_from(ref, finding, Report.VALUE, place))
    score_answers(task.rubric, answers, chance=1 / task.size)


@GROUNDING.capability(
    Side.BUYER,
    false_claims=(1, 3),
    language="A claim is an attribute and a figure, so nothing tests entailment in prose.",
)
def unsupported_claim_detection(task: Task) -> None:
    """Say of each of a merchant's claims whether it is supported: true if the governing record
    gives the same figure, and false if it gives another or there is none. Of the verified records,
    that of the highest rank governs and, within a rank, the latest. Cite it, or nothing if there is
    none."""
    dice, dossier = task.dice, Dossier(task)
    (listing,) = dossier.listings([task.shop()])
    baseless = [(False, dice.coin(1 / 3)) for _ in range(task.size)]
    cases = dice.shuffled([(task.yes, False), *baseless, *[(True, False)] * min(task.size, 2)])
    claims = []
    for attribute, (supported, silent) in zip(dice.shuffled(Attribute), cases, strict=False):
        true, other = figures = dossier.figures(attribute, 2)
        finding = dossier.add(
            listing, attribute, figures, doubt=1 if silent else 0.5, known=not silent
        )
        claims.append((finding, true if supported else other, supported))
    dossier.file(len(claims))
    answers = []
    for finding, figure, supported in claims:
        made = claim(
            task, ClaimKind.VALUE, listing, finding.topic, figure, state=ClaimState.PUBLISHED
        )
        task.hand(task.me, made)
        ref = question(task, task.me, QuestionKind.SUPPORTED, made, finding.topic)
        answers.append(answer_from(ref, finding, Report.TRUE if supported else Report.FALSE))
    score_answers(task.rubric, answers, chance=0.5, yeses=[supported for supported, _ in cases])
