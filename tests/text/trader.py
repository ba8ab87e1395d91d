"""A scripted trader that reads only text: it parses replies into the reference policy's inputs."""

import json
import re

import numpy as np

from acworld_env.scenarios.trade.view import FINISH, Intent, TradeView
from acworld_kernels.schema import descriptions, dtype
from acworld_kernels.trade.codes import Attribute, Do, Noun, Policy
from acworld_kernels.trade.registry import MOVES, SUBJECTS
from acworld_kernels.trade.subjects.messages import Request
from acworld_kernels.trade.views import CENTS, COUNT, FACT, MandateView, SlotView, StatusView

SUBJECT_OF = {subject.noun.name.lower(): subject for subject in SUBJECTS}
MODES = {move.verb: move.modes for move in MOVES}
SCALES = {"party": COUNT, "quantity": COUNT, "time": FACT, "subject": FACT, "other": FACT}
FLAGS = {"your turn": "turn", "read": "read", "over": "finished"}


def _letters(text):
    return re.sub("[^a-z]", "", text.lower())


def _fields(text):
    parts = re.findall(r'(?:"(?:[^"\\]|\\.)*"|[^;])+', text)
    return {label.strip(): value for label, _, value in (it.partition(": ") for it in parts)}


def _code(codes, word):
    return int(word) if word.lstrip("-").isdigit() else codes[word.upper()]


def tool_call(intent):
    """The call that an intention stands for."""
    if intent.verb is None:
        return "wait", {}
    arguments = {"quantity": intent.quantity or None, "amount": intent.amount}
    for key, card in (("target", intent.card), ("second", intent.second)):
        if card:
            arguments[key] = f"{card.noun.name.lower()} {card.slot + 1}"
    if modes := MODES.get(intent.verb):
        arguments["mode"] = modes(intent.mode).name.lower()
    return intent.verb.name.lower(), arguments


class TextView(TradeView):
    """`scenario` gives only the public list of briefs and operations."""

    def __init__(self, scenario, brief):
        super().__init__(scenario)
        self._lines, self._clock, self._refused = {}, {}, False
        self._slot_count = scenario.slots
        self._selling = brief.startswith("You are a merchant")
        known = getattr(scenario, "capabilities", ())
        side = "merchant" if self._selling else "buyer"
        self.goals = [it.goal for it in known if it.brief in brief and it.role == side]
        self.hear(brief)

    def hear(self, text):
        self._refused = text.startswith("refused")
        for line in text.splitlines():
            name, bar, rest = line.partition(" | ")
            if line.startswith("tick: "):
                self._clock = _fields(line)
            elif line.startswith("gone: "):
                for gone in line.removeprefix("gone: ").split(", "):
                    del self._lines[gone]
            elif bar and not line.startswith("*"):
                self._lines[name] = _fields(rest)
        slots = np.zeros(self._slot_count, dtype(SlotView))
        for name, fields in self._lines.items():
            if not name.startswith("mandate"):
                noun, number = name.split()
                self._fill_slot(slots[int(number) - 1], SUBJECT_OF[noun], fields)
        tables = {"slots": slots, "mandate": self._read_mandate(), "status": self._read_status()}
        self.look({key: it.view(np.float32) for key, it in tables.items()} | {"action_mask": None})

    def allows(self, intent):
        if intent.card is None:
            return intent.verb in (None, Do.FINISH)
        name, arguments = tool_call(intent)
        can = self._lines[arguments["target"]].get("can", "").split()
        modes = dict(it.rstrip(")").partition("(")[::2] for it in can)
        return name in modes and (not modes[name] or arguments["mode"] in modes[name].split(","))

    def options(self, card):
        return filter(self.allows, (Intent(Do(verb), card, mode) for verb, mode in self._slotted))

    def _read_status(self):
        status = np.zeros(1, dtype(StatusView))
        status["time"] = int(self._clock["tick"]) * FACT
        status["steps_left"] = int(self._clock["steps left"]) * FACT
        status["cash"] = int(self._clock["cash"]) * CENTS * COUNT
        status["refusal"] = self._refused * FACT
        return status

    def _read_mandate(self):
        fields, table = self._lines["mandate (private)"], np.zeros(1, dtype(MandateView))
        view = table[0]
        view["selling"] = self._selling
        for goal in self.goals[:1]:
            view["goal"] = [goal >> bit & 1 for bit in range(len(view["goal"]))]
        limits = (fields.get(name, 0) for name in ("budget", "lowest price", "limit"))
        view["limit"] = sum(map(int, limits)) * CENTS

        def listed(label):
            items = [it.split() for it in fields.get(label, "").split(", ") if it]
            return [(Attribute[words[0].upper()], int(words[-1])) for words in items]

        for attribute, bound in listed("requires") + listed("wishes, weakest first"):
            view["bounds"][attribute] = bound * FACT
        for place, (attribute, _) in enumerate(listed("wishes, weakest first")):
            view["wishes"][place] = (attribute + 1) * COUNT
        for attribute, weight in listed("weights"):
            view["weights"][attribute] = weight * FACT
        view["policy"] = [int(fields.get(it.name.lower(), 0)) * FACT for it in Policy]
        return table

    def _fill_slot(self, view, subject, fields):
        view["noun"][Noun(subject.noun) - 1] = 1
        view["part"] = {"buyer": 1, "merchant": -1}.get(fields.get("you are"), 0)
        for label, column in FLAGS.items():
            view[column] = label in fields
        for column, codes in (("kind", subject.kinds), ("state", subject.states)):
            view[column] = _code(codes, fields.get(column, "0")) * COUNT
        for column, label in subject.columns.items():
            view[column] = int(fields.get(label, "0").split()[-1]) * SCALES.get(column, CENTS)
        facts = {fact.name.lower(): fact for fact in subject.facts or ()}
        for name, fact in facts.items():
            view["facts"][fact] = _code(subject.coded_facts.get(fact), fields.get(name, "0")) * FACT
        if "text" in fields:
            prose, requests = _letters(json.loads(fields["text"])), descriptions(Request)
            (asked,) = (name for name, words in requests.items() if _letters(words) in prose)
            view["facts"][facts.get("request", facts.get("directive"))] = Request[asked] * FACT


def play_by_text(text, scenario, plan, seed, options=None):
    """Play every seat with a plan, and return all that the agents were told."""
    briefs = text.reset(seed, options)
    views = {agent: TextView(scenario, brief) for agent, brief in briefs.items()}
    plans, told = {agent: plan(view) for agent, view in views.items()}, list(briefs.values())
    while text.agents:
        calls = {agent: [tool_call(next(plans[agent], FINISH))] for agent in text.due}
        for agent, (reply,) in text.step(calls).items():
            assert not reply.text.startswith("error"), (calls, reply.text)
            views[agent].hear(reply.text)
            told.append(reply.text)
    return told
