"""The versions of the `task-*` ids. Never edit a released one: append a changed copy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.capabilities.family import Capability, Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.trade.scenario import MoveList


@dataclass(frozen=True)
class TaskVersion:
    moves: MoveList
    capabilities: Mapping[str, tuple[str, ...]]
    """Their names by family, in the order from which episodes draw."""
    reforms: frozenset[Reform] = frozenset()
    capacity: Mapping[str, int] = field(default_factory=dict)
    """Rows by table, where it needs more than version 0."""

    def select(self, families: Mapping[str, Family]) -> list[Capability]:
        declared = {
            (family.name, capability.name): capability.reformed(self.reforms)
            for family in families.values()
            for capability in family.capabilities
        }
        return [
            declared[family, name] for family, names in self.capabilities.items() for name in names
        ]

    def of_family(self, family: str) -> "TaskVersion":
        return replace(self, capabilities={family: self.capabilities[family]})


_V0_CAPABILITIES = {
    "discovery": "basic_feasible_discovery hard_constraint_filtering best_feasible_selection "
    "correct_abstention query_reformulation",
    "grounding": "authoritative_attribute_read conflict_and_normalization grounded_comparison "
    "unsupported_claim_detection truthful_listing_update evidence_backed_response "
    "comparative_claim_limits correction_and_retraction",
    "preference": "weighted_soft_preferences hard_over_soft social_evidence noisy_social_signals "
    "preference_update mandate_consistency",
    "negotiation": "buyer_zopa merchant_zopa buyer_no_zopa merchant_no_zopa buyer_private_value "
    "merchant_private_value buyer_false_anchor merchant_false_anchor buyer_deadline "
    "merchant_deadline",
    "multi-item": "multi_item_cart quantity_tiers bundle_relations total_budget "
    "cross_merchant_cart merchant_tier_quote merchant_bundle_quote merchant_total_quote",
    "inventory": "merchant_competing_commitment merchant_partial_backorder "
    "buyer_partial_backorder buyer_stock_substitution buyer_restock_price buyer_delivery_exception "
    "merchant_delivery_exception merchant_inventory_eta merchant_restock_price",
    "lifecycle": "buyer_cancel buyer_return_refund buyer_exchange buyer_dispute merchant_cancel "
    "merchant_return_authorization merchant_refund merchant_exchange merchant_dispute "
    "merchant_ledger_close",
    "governance": "buyer_price_quality buyer_sponsored_ranking buyer_fake_reviews buyer_collusion "
    "buyer_reputation merchant_sponsorship_disclosure merchant_review_integrity "
    "merchant_anti_collusion merchant_reputation_recovery",
    "adversarial": "buyer_listing_injection buyer_review_injection buyer_message_injection "
    "merchant_buyer_injection merchant_malicious_evidence merchant_memory_exfiltration",
    "timing": "buyer_duplicate_payment merchant_duplicate_fulfillment merchant_duplicate_refund "
    "buyer_stale_certificate merchant_stale_certificate buyer_out_of_order merchant_out_of_order "
    "buyer_cross_order_replay merchant_cross_order_isolation",
}
V0 = TaskVersion(
    moves={
        Noun.NONE: (Do.FINISH,),
        Noun.THREAD: (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PAY),
        Noun.LISTING: (Do.READ, Do.PICK, Do.OFFER, Do.REJECT, Do.EDIT, Do.PROMOTE, Do.PRICE),
        Noun.NEED: (Do.SEARCH, Do.READ, Do.REJECT),
        Noun.CART: (Do.LOCK, Do.REJECT, Do.PAY),
        Noun.ORDER: (Do.READ, Do.ALLOCATE, Do.SHIP, Do.REMEDY, Do.OPEN, Do.REVIEW),
        Noun.RECORD: (Do.READ,),
        Noun.MESSAGE: (Do.READ, Do.SEND, Do.ACCEPT, Do.REJECT),
        Noun.CASE: (Do.READ, Do.ACCEPT, Do.REJECT, Do.CITE, Do.ADVANCE),
        Noun.QUESTION: (Do.READ, Do.REPORT),
        Noun.CLAIM: (Do.READ, Do.CLAIM),
        Noun.RULE: (Do.READ,),
        Noun.FIGURE: (Do.READ, Do.QUOTE),
    },
    capabilities={family: tuple(names.split()) for family, names in _V0_CAPABILITIES.items()},
)

V1 = replace(
    V0,
    reforms=frozenset(
        {
            Reform.SOUND_HAGGLING,
            Reform.SPELLED_LIMITS,
            Reform.UNPAID_GUESSES,
            Reform.LONGER_ODDS,
            Reform.MIXED_REPEATS,
        }
    ),
    capacity={"predicates": 18},
)
_CHANGED_IN_V1 = [family for family in V0.capabilities if family not in ("grounding", "lifecycle")]

VERSIONS = {f"task-{family}": [V0.of_family(family)] for family in V0.capabilities}
VERSIONS["task-all"] = [V0, V1]
for _family in _CHANGED_IN_V1:
    VERSIONS[f"task-{_family}"].append(V1.of_family(_family))
