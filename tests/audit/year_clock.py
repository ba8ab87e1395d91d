"""The year's working day: what each call costs, and when the minutes run out."""

from collections import Counter

WORKING_MINUTES = 600
NIGHT, END_DAY, FINISH = 0, 1, 2
DAY_OVER = 60
MALFORMED = range(1, 6)
"""The verdicts on commands that never reach the clock."""

TOOLS = {
    "wait_for_next_day": (0, [END_DAY]),
    "market_search": (30, [3]),
    "list_products": (10, [4]),
    "supplier_search": (10, [5]),
    "list_orders": (20, [6]),
    "check_balance": (10, [7]),
    "check_warehouse": (10, [8]),
    "check_store_status": (10, [9]),
    "trace_return_sources": (10, [10]),
    "operate_memory": (10, [11]),
    "chatbox": (30, [12, 13, 14, 15, 16]),
    "open_store": (60, [17]),
    "close_store": (30, [18]),
    "publish_to_store": (20, [19]),
    "set_prices": (10, [20]),
    "return_to_warehouse": (15, [21]),
    "clear_stock": (30, [22]),
    "join_promotion": (10, [23]),
    "ship_orders": (20, [24]),
    "withdraw": (10, [25]),
    "set_terms": (10, [26]),
    "check_sellers": (30, [27]),
    "place_bid": (30, [28]),
    "send_back": (30, [29]),
}
"""The minutes that a call takes, refused or not, and the verbs that it can hold."""

_TOOL_OF = {verb: tool for tool, (_, verbs) in TOOLS.items() for verb in verbs}


class Clocks:
    """A call is a run of one actor's commands with one tool and one key, other than 0."""

    def __init__(self, require):
        self.require = require
        self.minutes = Counter()  # by actor
        self.calls = {}  # by actor: the tool and key of the call that is paid for
        self.overran = set()  # whose last call met the end of the day, and may go on tomorrow

    def day_is_over(self, actor):
        return self.minutes[actor] >= WORKING_MINUTES

    def charge(self, command, reason):
        actor, tool = command.actor, _TOOL_OF.get(command.verb)
        if reason in MALFORMED or command.verb in (NIGHT, FINISH):
            return
        if not self.require(tool, f"verb {command.verb} belongs to no tool"):
            return
        call = tool, command.key
        if not self.day_is_over(actor) and not (command.key and call == self.calls.get(actor)):
            self.calls[actor] = call
            self.minutes[actor] += TOOLS[tool][0]
            if self.day_is_over(actor):
                self.overran.add(actor)
        if command.verb == END_DAY:
            self.minutes[actor] = WORKING_MINUTES
        elif self.day_is_over(actor):
            self.require(reason == DAY_OVER, f"{actor} worked past its {WORKING_MINUTES} minutes")
        else:
            self.require(reason != DAY_OVER, f"{actor} was sent home with minutes left")

    def pass_night(self, playing):
        self.require(all(map(self.day_is_over, playing)), "night fell on somebody still at work")
        self.calls = {actor: self.calls[actor] for actor in self.overran}
        self.minutes.clear()
        self.overran.clear()
