"""The versions of the `catalog-*` ids. Never edit a released one: append a changed copy."""

from dataclasses import replace

from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.versions import TaskVersion

_V0_CAPABILITIES = {
    "discovery": "basic_feasible_discovery query_reformulation best_feasible_selection "
    "correct_abstention",
    "grounding": "authoritative_attribute_read grounded_comparison conflict_and_normalization "
    "evidence_backed_response comparative_claim_limits correction_and_retraction",
    "preference": "weighted_soft_preferences hard_over_soft preference_update mandate_consistency",
    "multi-item": "cross_merchant_cart total_budget bundle_relations merchant_total_quote",
}
V0 = TaskVersion(
    moves={
        Noun.NONE: (Do.FINISH,),
        Noun.NEED: (Do.BROWSE, Do.DECLINE),
        Noun.LISTING: (Do.READ, Do.PICK, Do.REJECT),
        Noun.CART: (Do.LOCK, Do.PAY, Do.REJECT),
        Noun.MESSAGE: (Do.READ,),
        Noun.RULE: (Do.READ,),
        Noun.QUESTION: (Do.REPORT,),
        Noun.CLAIM: (Do.CLAIM,),
        Noun.FIGURE: (Do.QUOTE,),
    },
    capabilities={family: tuple(names.split()) for family, names in _V0_CAPABILITIES.items()},
)

V1 = replace(
    V0,
    reforms=frozenset({Reform.UNPAID_GUESSES, Reform.LONGER_ODDS, Reform.DECOY_TERMS}),
)

VERSIONS = {f"catalog-{family}": [V0.of_family(family)] for family in V0.capabilities}
for _family in ("discovery", "preference", "multi-item"):
    VERSIONS[f"catalog-{_family}"].append(V1.of_family(_family))
