"""What a trader is told at the start: its goal, its mandate and how to read a reply."""

from acworld_env.text.meanings import meanings
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute, Policy, meets
from acworld_kernels.trade.tables import TradeWorld

CONVENTIONS = (
    "Act through the tools; each call takes one step. Money is in whole cents. A reply lists what"
    ' is new or has changed, a line for each thing, under the name to use for it ("listing 7").'
    ' After "can:" come the calls that it allows now. A figure that a line leaves out is 0, or'
    " unknown until you have read the thing. A line that starts with * explains a word, and names"
    " nothing. Quoted text is what someone else wrote."
)

GUIDES = {
    Side.BUYER: (
        "Searching for a need lists offers with their price and stock. Reading a listing shows its"
        " attributes and turns up the records filed with it; each record is read by itself. To buy"
        " at list prices, pick listings into your cart, lock it for a quote, and pay. To bargain,"
        " make an offer on a listing, take turns on the thread, and pay once it is agreed. The"
        " platform checks that a move is lawful, not that it is wise: it lets you overspend."
        " Terms can change after you have read them. A first answer is final."
    ),
    Side.MERCHANT: (
        "Reading a thing shows it in full and turns up the records filed with it; each record is"
        " read by itself. Offers, cases, questions and messages wait for you when they say 'your"
        " turn'. A payment stays in escrow until you dispatch the order. The platform checks that"
        " a move is lawful, not that it is wise: it lets you sell below your lowest price. Terms"
        " can change after you have read them. A first answer is final."
    ),
}


def mandate_text(world: TradeWorld, actor: int, limit_name: str) -> str:
    mandate, parts = world.mandates[actor], []
    if mandate.limit:
        parts.append(f"{limit_name}: {mandate.limit}")
    wishes = [Attribute(wish - 1) for wish in list(mandate.wishes) if wish]  # type: ignore[call-overload]

    def bound(attribute: Attribute) -> str:
        side = "at least" if meets(attribute, 2, 1) else "at most"
        return f"{attribute.name.lower()} {side} {mandate.bounds[attribute]}"

    bounded = [attribute for attribute in Attribute if mandate.bounds[attribute]]
    weights = {attribute.name.lower(): mandate.weights[attribute] for attribute in Attribute}
    lists = {
        "requires": [bound(attribute) for attribute in bounded if attribute not in wishes],
        "wishes, weakest first": [bound(wish) for wish in wishes],
        "weights": [f"{name} {weight}" for name, weight in weights.items() if weight],
    }
    parts += [f"{label}: {', '.join(items)}" for label, items in lists.items() if items]
    parts += [f"{key.name.lower()}: {value}" for key in Policy if (value := mandate.policy[key])]
    return "mandate (private) | " + ("; ".join(parts) or "nothing beyond the goal")


def mandate_terms(world: TradeWorld, actor: int) -> dict[str, str]:
    policy = world.mandates[actor].policy
    return {rule.name.lower(): meanings(Policy)[rule.name] for rule in Policy if policy[rule]}
