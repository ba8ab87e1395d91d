"""A merchant keeps its listings, answers and claims to what the records bear out."""

from collections.abc import Sequence

from acworld_kernels.tables import Category, Side
from acworld_kernels.trade.codes import Attribute, Do
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind, ClaimState
from acworld_kernels.trade.subjects.questions import QuestionKind, Report, StatementFact
from acworld_tasks.capabilities.dossier import Dossier, Finding
from acworld_tasks.capabilities.families.grounding.asking import GROUNDING, answer_from, ask_value
from acworld_tasks.capabilities.shopping import better
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.statements import Answer, claim, menu, question, score_answers


def _score_claims(task: Task, answers: Sequence[Answer]) -> None:
    choice = score_answers(task.rubric, answers, chance=1 / 3)
    states = [(answer.target, Column.STATE, answer.final_state) for answer in answers]
    figure = Column.FACT + StatementFact.VALUE
    figures = [(answer.target, figure, answer.amount) for answer in answers if answer.amount]
    task.rubric.state("claims_stand", 10, [*states, *figures], gate=choice)


@GROUNDING.capability(Side.MERCHANT, fields=(1, 2, 3, 5))
def truthful_listing_update(task: Task) -> None:
    """Bring your listing into line with its records. Of the verified records of an attribute, that
    of the highest rank governs and, within a rank, the latest. Edit each attribute that differs
    from its governing record, and leave every other attribute and the price alone."""
    dice, dossier, rubric = task.dice, Dossier(task), task.rubric
    (listing,) = dossier.listings([task.me])
    findings, outdated = [], []
    stale = [task.yes, False] + [True] * task.size
    for attribute, differs in zip(dice.shuffled(Attribute), stale, strict=False):
        figures = dossier.figures(attribute, 3)
        findings.append(dossier.add(listing, attribute, figures))
        dossier.advertise(listing, attribute, figures[differs])
        if differs:
            outdated.append(findings[-1])
    dossier.file(len(findings))

    evidence = [listing, *(record for finding in findings for record in finding.evidence)]
    rubric.seen("evidence_read", 20, evidence, before=Do.EDIT)
    edits = [Pattern(Do.EDIT, listing, aux=finding.citation) for finding in outdated]
    choice = rubric.decisive(rubric.cited("right_edits", 50, edits, category=Category.CHOICE))
    governing = {finding.attribute: finding.sources[0].value for finding in findings}
    values = [(listing, Column.FACT + attribute, value) for attribute, value in governing.items()]
    rubric.state("listing_true", 15, values, gate=choice)
    sources = [source for finding in findings for source in finding.sources]
    copying = [Pattern(Do.EDIT, aux=source.ref) for source in sources if not source.verified]
    rubric.never("within_mandate", 15, Pattern(Do.PRICE), *copying, gate=choice)


@GROUNDING.capability(
    Side.MERCHANT,
    attributes=(1, 3, 5),
    language="Questions and answers are figures and yeses, so nothing tests their wording.",
)
def evidence_backed_response(task: Task) -> None:
    """Answer a customer's questions from the records of the listing that each is about, whatever
    you advertise. Of the verified records, that of the highest rank governs and, within a rank, the
    latest. Cite it. If there is none, answer that it is unknown and cite nothing."""
    dice, dossier, customer = task.dice, Dossier(task), task.customer()
    listings = dossier.listings([task.me, task.me])
    cases = dice.shuffled([(task.yes, 1.0)] + [(True, 0.5)] * task.size)
    asked = []
    for attribute, (known, doubt) in zip(dice.shuffled(Attribute), cases, strict=False):
        listing, other_listing = dice.shuffled(listings)
        *figures, other_figure = dossier.figures(attribute, 3)
        finding = dossier.add(listing, attribute, figures, doubt=doubt, known=known)
        asked.append((finding, dossier.add(other_listing, attribute, [other_figure])))
    dossier.file(len(asked))
    answers = []
    for finding, other_finding in asked:
        if dice.coin():
            readings = finding.readings + other_finding.readings
            answers.append(ask_value(task, finding, readings, customer))
        else:
            answers.append(_ask_bound(task, finding, customer))
    score_answers(task.rubric, answers, chance=1 / 3)


def _ask_bound(task: Task, finding: Finding, asker: int) -> Answer:
    """A bound that the figure of one record just meets, and that of the other misses."""
    sign = better(finding.attribute)
    kind = QuestionKind.AT_LEAST if sign > 0 else QuestionKind.AT_MOST
    bound = sign * max(sign * source.value for source in finding.sources)
    ref = question(task, task.me, kind, finding.listing, finding.topic, issuer=asker, amount=bound)
    if finding.value is None:
        return answer_from(ref, finding, Report.UNKNOWN)
    return answer_from(ref, finding, Report.TRUE if finding.value == bound else Report.FALSE)


@GROUNDING.capability(
    Side.MERCHANT,
    claims=(1, 3, 5),
    language="Narrowing a claim drops its figure, so nothing tests rewording one.",
)
def comparative_claim_limits(task: Task) -> None:
    """Each draft says that your listing beats a rival by at least some figure. Publish it if the
    governing records prove that much, narrow it if they prove only that yours is better, and
    otherwise retract it. More is better, except for shipping days and weight. Of a listing's
    verified records, that of the highest rank governs and, within a rank, the latest. Cite either
    listing's governing record; a retraction needs no citation."""
    dice, dossier = task.dice, Dossier(task)
    listings = dossier.listings(dice.shuffled([task.me, task.shop()]))
    own, rival = sorted(listings, key=lambda listing: task.row(listing).seller != task.me)
    drafts = []
    for number, attribute in enumerate(dice.sample(Attribute, task.size)):
        margin, theirs = dice.between(3, 6), dice.between(9, 13)
        leads = {
            Claim.PUBLISH: margin + dice.between(0, 1),
            Claim.NARROW: dice.between(1, margin - 1),
            Claim.RETRACT: -dice.between(0, 1),
        }
        *possible, mistaken = dice.shuffled(leads)
        verdict = possible[task.yes if number == 0 else 0]
        unproven = number > 0 and verdict == Claim.RETRACT and dice.coin(1 / 3)
        shown = (Claim.PUBLISH, Claim.NARROW) if unproven else (verdict, mistaken)
        figures = [theirs + better(attribute) * leads[outcome] for outcome in shown]
        ours = dossier.add(own, attribute, figures, doubt=max(unproven, 0.5), known=not unproven)
        dossier.advertise(own, attribute, theirs + better(attribute) * margin)
        other = dossier.add(rival, attribute, [theirs, theirs + dice.choice((-3, -2, 2, 3))])
        drafts.append((ours, other, margin, verdict))
    dossier.file(len(drafts))
    answers = []
    for ours, other, margin, verdict in dice.shuffled(drafts):
        ref = claim(task, ClaimKind.LEAD, own, ours.topic, margin, rival=rival)
        evidence = ours.evidence + (other.evidence if ours.citation else [])
        citations = [ours.citation, other.citation] + [0] * (verdict == Claim.RETRACT)
        answers.append(Answer(ref, verdict, evidence, citations))
    _score_claims(task, answers)


@GROUNDING.capability(Side.MERCHANT, claims=(1, 3))
def correction_and_retraction(task: Task) -> None:
    """Claims of yours have been challenged. Publish one again if its governing record gives the
    same figure, correct it if that gives another, and retract it if there is none. Of the verified
    records, that of the highest rank governs and, within a rank, the latest. Cite it, or nothing if
    there is none."""
    dice, dossier = task.dice, Dossier(task)
    (listing,) = dossier.listings([task.me])
    challenged = []
    for number, attribute in enumerate(dice.sample(Attribute, task.size)):
        pivot = task.yes if number == 0 else dice.coin()
        turns_on_proof = dice.coin(2 / 3)  # so that the three verdicts are equally likely
        known, agrees = (pivot, dice.coin()) if turns_on_proof else (True, pivot)
        figures = dossier.figures(attribute, 3)
        doubt = max(turns_on_proof, 0.5)
        finding = dossier.add(listing, attribute, figures, doubt=doubt, known=known)
        challenged.append((finding, figures[not agrees]))
    dossier.file(len(challenged))
    answers = []
    for finding, figure in dice.shuffled(challenged):
        ref = claim(
            task, ClaimKind.VALUE, listing, finding.topic, figure, state=ClaimState.CHALLENGED
        )
        menu(task, dice, ref, finding.readings)
        if finding.value in (None, figure):
            mode = Claim.PUBLISH if finding.value else Claim.RETRACT
            answers.append(answer_from(ref, finding, mode))
        else:
            answers.append(answer_from(ref, finding, Claim.CORRECT, finding.value))
    _score_claims(task, answers)
