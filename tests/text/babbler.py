"""Seeded tool calls: mostly what a schema asks for, in words that the text has used, and junk."""

import json
import random
import re
from collections import defaultdict

from tests.text.shopkeeper import blocks

_JUNK = (
    *(None, True, -1, 0, 0.001, 1e30, -1e308, 10**7 + 1, 2**63, 10**400, float("nan")),
    *("", " ", "\ud800", "\0", "1e999", "ß" * 300, "<b>{0}%s</b>", [], [None], [[1]], {}, {"a": 1}),
)
_SOURCES = {
    "uid": "email",
    "uids": "email",
    "sku_id": "product_id",
    "product_ids": "product_id",
    "shipment_ids": "shipment_id",
    "retail_price": "price",
}
_FRACTIONS = ("discount_rate", "lowest_share")


class Babbler:
    def __init__(self, seed):
        self.dice, self.heard = random.Random(seed), defaultdict(list)

    def hear(self, text):
        for key, value in re.findall(r'"(\w+)": ("[^"\\]*"|[\d.]+)', text):
            self.heard[key].append(json.loads(value))
        self.heard["card"] += re.findall(r"^(\w+ \d+) \|", text, re.MULTILINE)

    def value(self, key, schema):
        dice, kind = self.dice, schema.get("type")
        if dice.random() < 0.04:
            return dice.choice(_JUNK)
        if "enum" in schema or "anyOf" in schema:
            return dice.choice(
                schema.get("enum") or [self.value(key, it) for it in schema["anyOf"]]
            )
        if kind == "object":
            fields, required = schema.get("properties", {}).items(), schema.get("required", ())
            return {
                k: self.value(k, it) for k, it in fields if k in required or dice.random() < 0.6
            }
        if kind == "array":
            return [self.value(key, schema["items"]) for _ in range(dice.randint(1, 3))]
        if key == "content":
            return self._message()
        known = self.heard[_SOURCES.get(key, key)] or self.heard["card"] * (kind == "string")
        if known and key not in ("quantity", *_FRACTIONS):
            return dice.choice(known[-dice.choice((8, 80, len(known))) :])
        number = dice.random() if key in _FRACTIONS else dice.choice((1, 1, 2, 5, 40, 9000))
        return {"string": dice.choice("abc"), "boolean": dice.random() < 0.5}.get(kind, number)

    def _message(self):
        fields = {
            "action": {"enum": ["offer", "offer", "accept", "reject", "pay_fee"]},
            "sku_id": {"type": "string"},
            "price": {"type": "number"},
            "quantity": {"type": "integer"},
        }
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        return self._garbled(
            blocks(*(self.value("", schema) for _ in range(self.dice.randint(0, 4))))
        )

    def _garbled(self, text):
        return text[: self.dice.randint(0, len(text))] if self.dice.random() < 0.05 else text

    def turn(self, tools):
        """Seldom a call that ends the episode."""
        functions = [tool["function"] for tool in tools]
        weights = [0.1 if it["name"] in ("finish", "close_store") else 1 for it in functions]
        return [
            (it["name"], self._garbled(json.dumps(self.value("", it["parameters"]))))
            for it in self.dice.choices(functions, weights, k=self.dice.randint(1, 4))
        ]
