"""`chatbox`: messages to suppliers, and the orders that come of them."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from acworld_env.scenarios.year.text import speech
from acworld_env.scenarios.year.text.blocks import EXAMPLE, Action, read_blocks
from acworld_env.scenarios.year.text.context import MAX_NAME, Result, ToolContext, attempt, tool
from acworld_env.scenarios.year.text.names import RefusalError, refusal, time_of, whole, yuan
from acworld_env.scenarios.year.text.research import catalogue_margin, product_label, products_of
from acworld_env.text.tools import MAX_CHARACTERS, Arguments
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.threads import THREAD, ThreadState
from acworld_kernels.year.bargaining import PATIENCE
from acworld_kernels.year.codes import AccountKind, Do, Happening, Pitch
from acworld_kernels.year.economy import catalogue_price
from acworld_kernels.year.suppliers import MEMBERSHIP_FEE
from acworld_kernels.year.tables import contact_of
from acworld_tasks.trade.dice import Dice

CATALOGUE_PAGE = 20
"""The products that a supplier shows. Several recipients of one message share ten times this."""
KEPT_MESSAGES = 40
"""Of each chat."""
KEPT_CHARACTERS = 2000
"""Of each such message."""

_VERBS = {"offer": Do.OFFER, "accept": Do.ACCEPT, "reject": Do.REJECT}
_DECISIONS = {
    ThreadState.OPEN: "counter_offer",
    ThreadState.SETTLED: "ordered",
    ThreadState.WITHDRAWN: "walked_away",
    ThreadState.REJECTED: "rejected",
}
_FEE_ADVICE = f'The fee is ¥{MEMBERSHIP_FEE // 100:,}, paid by the block {{"action": "pay_fee"}}.'
_SHOWN_AS_STRING = WithJsonSchema({"type": "string"})
_Text = Annotated[str, Field(max_length=MAX_CHARACTERS), _SHOWN_AS_STRING]
"""With a limit, pydantic also refuses what is not valid Unicode."""


class Message(Arguments):
    content: _Text
    uid: Annotated[list[_Text], _SHOWN_AS_STRING] = Field(default_factory=list)
    """A supplier's email."""
    uids: list[_Text] = Field(default_factory=list)
    """Several; each gets the whole message."""
    history_count: int = 0
    """How many earlier messages of the chat to show."""

    def recipients(self) -> list[str]:
        """Either argument may hold several emails, in a list or in one string."""
        written = " ".join((*self.uid, *self.uids))
        return list(dict.fromkeys(written.replace(",", " ").replace(";", " ").split()))


class Exchange:
    """One supplier's handling of one message."""

    def __init__(self, context: ToolContext, supplier: int) -> None:
        self._context, self._supplier, self._world = context, supplier, context.world
        self._dice = Dice(context.world.header.seed, context.actor, supplier, context.notebook.key)
        self._said: list[str] = []

    def _say(self, templates: tuple[str, ...], **figures: object) -> None:
        self._said.append(self._dice.choice(templates).format(**figures))

    def answer(self, actions: list[Action], page: int) -> Result:
        context, world, supplier = self._context, self._world, self._supplier
        self._say(speech.GREETINGS, name=context.market.supplier_names[supplier])
        catalogue = {} if actions else self._catalogue(page)
        results = [self._outcome(action) for action in actions]
        context.spend_time(Do.ENQUIRE)
        result: Result = {"success": all(outcome["success"] for outcome in results)}
        result |= {"actions": results} if results else {}
        closed_by = world.vendors[supplier].closed_by
        if closed_by not in (0, world.clocks[context.actor].call):
            return result | refusal(Reason.SUPPLIER_CLOSED).result
        contact = contact_of(world, context.actor, supplier)
        if contact.pitch and not (contact.pitch == Pitch.MEMBERSHIP and contact.member):
            self._said.append(speech.pitch_for(contact.pitch, Dice(world.header.seed, supplier)))
        if closed_by:
            self._say(speech.FAREWELLS)
        return {"reply": speech.reworded(" ".join(self._said), context.voice)} | catalogue | result

    def _catalogue(self, page: int) -> Result:
        context, world = self._context, self._world
        context.send(Do.ENQUIRE, self._supplier)
        category = world.suppliers[self._supplier].category
        name, products = context.market.category_names[category], products_of(context, category)
        share = round(100 * (1 - catalogue_margin(context, category)))
        self._say(speech.CATALOGUE, category=name, share=share)
        for row in products[:1]:
            self._said.append(speech.SAMPLE.format(sku=context.market.product_ids[row]))
        shown = [
            {
                "sku_id": context.market.product_ids[row],
                "title": product_label(context, row)["title"],
                "catalogue_price": yuan(catalogue_price(world, row)),
            }
            for row in products[:page]
        ]
        rest = f"For all {len(products)} SKUs, call list_products with the category {name}."
        return {"catalogue": shown} | ({"more": rest} if len(products) > page else {})

    def _outcome(self, action: Action) -> Result:
        if action.action == "pay_fee":
            return {"action": action.action} | attempt(self._pay_fee)
        result = {"action": action.action, "sku_id": action.sku_id} | attempt(self._bargain, action)
        if result.get("error") == "fee_required":
            result["message"] = f"{result['message']} {_FEE_ADVICE}"
        return result

    def _pay_fee(self) -> Result:
        self._context.send(Do.PAY_FEE, self._supplier)
        self._say(speech.OUTCOMES["fee_paid"])
        return {"charge": yuan(MEMBERSHIP_FEE)}

    def _bargain(self, action: Action) -> Result:
        context, world, verb = self._context, self._world, _VERBS[action.action]
        product, units, cents = context.directory.products.row(action.sku_id), 0, 0
        if verb != Do.REJECT:
            if action.price is None:
                advice = "Add the price of one unit; to accept, the supplier's latest quote."
                raise RefusalError(f"{action.action}_missing_price", advice)
            units, cents = whole(action.quantity), whole(action.price, 100)
        lines = context.send(verb, product, aux=self._supplier, units=units, amount=cents)
        changed = (row for kind, noun, row, *_ in lines if (kind, noun) == (Line.CHANGE, THREAD))
        talk = world.talks[next(changed)]
        events = {event: value for kind, event, _, _, value, *_ in lines if kind == Line.EVENT}
        failure = events.get(Happening.ORDER_FAILED)
        decision = "order_failed" if failure else _DECISIONS[ThreadState(talk.state)]
        templates = speech.OUTCOMES.get(decision) or speech.COUNTERS[events[Happening.TONE]]
        sku, offers = context.market.product_ids[product], (talk.round + 1) // 2
        self._say(templates, sku=sku, price=f"{yuan(talk.price):,.2f}", quantity=talk.quantity)

        result: Result = {"decision": decision, "round": offers + 1}
        if talk.state == ThreadState.SETTLED:
            charge = yuan(talk.price * talk.quantity)
            result |= {"price": yuan(talk.price), "quantity": talk.quantity, "charge": charge}
        elif talk.state == ThreadState.OPEN:
            listed = yuan(catalogue_price(world, product))
            result |= {"price": yuan(talk.price), "catalogue_price": listed}
            result |= {"offers_left": PATIENCE - offers} if world.rules.impatience else {}
        return result | (refusal(Reason(failure)).result if failure else {})


def _write_to(
    context: ToolContext, uid: str, message: Message, actions: list[Action], page: int
) -> Result:
    supplier = context.directory.suppliers.row(uid)
    result = Exchange(context, supplier).answer(actions, page)
    chat = context.notebook.chats.setdefault(supplier, [])
    if message.history_count > 0:
        result["history"] = chat[-min(message.history_count, KEPT_MESSAGES) :]
    now = time_of(context.world.header.time, context.world.clocks[context.actor].minutes)
    for sender, words in (("you", message.content), ("supplier", result.get("reply"))):
        if words:
            chat.append({"time": now, "from": sender, "content": words[:KEPT_CHARACTERS]})
    del chat[:-KEPT_MESSAGES]
    return result


@tool(Do.ENQUIRE, Message)
def chatbox(context: ToolContext, message: Message) -> Result:
    """Write to suppliers. Prose gets a catalogue, and changes no price. To deal, put JSON in a
    code fence tagged negotiate, as one object, an array, or one to a line: {"action": "offer",
    "sku_id": ID, "price": 12.5, "quantity": 100}. If the supplier takes an offer, the order is
    placed and paid at once. Other actions: "accept" (its standing quote, with sku_id, price and
    quantity), "reject" (with sku_id) and "pay_fee"."""
    if not (uids := message.recipients()):
        raise RefusalError("no_uid_provided", "Give a supplier's email as uid.")
    actions, problems = read_blocks(message.content, len(uids))
    page = min(CATALOGUE_PAGE, 10 * CATALOGUE_PAGE // len(uids))
    actions.sort(key=lambda action: action.action != "pay_fee")  # orders may need the fee paid
    responses: list[Result] = [
        {"uid": uid[:MAX_NAME]} | attempt(_write_to, context, uid, message, actions, page)
        for uid in uids
    ]
    result: Result = {"success": not problems and all(reply["success"] for reply in responses)}
    if problems:
        result |= {"malformed_blocks": problems, "example": EXAMPLE}
    # Kept outside the responses, so that an overlong reply loses history and never an order.
    history = [{"uid": row["uid"]} | line for row in responses for line in row.pop("history", ())]
    shown = {"history": history} if message.history_count > 0 else {}
    return result | {"responses": responses} | context.funds(AccountKind.BANK) | shown
