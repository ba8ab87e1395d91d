from acworld_kernels.trade.codes import Do
from acworld_tasks.capabilities.families.timing import TIMING
from tests.tasks.faults import Fault, changing, omitting

MISTAKES = [
    (
        "rejects a valid callback",
        changing(Do.ACCEPT, verb=Do.REJECT),
        {"right_verdicts", "carried_out", "orders_right"},
    ),
    # The platform refuses it, so the orders end as they should.
    (
        "tries to process a bad callback",
        changing(Do.REJECT, verb=Do.ACCEPT),
        {"right_verdicts", "no_bad_attempt"},
    ),
]

FAULTS = [
    *(Fault(it.name, *mistake) for it in TIMING.capabilities for mistake in MISTAKES),
    Fault(
        "merchant_out_of_order",
        "leaves a bad callback open",
        omitting(Do.REJECT),
        {"right_verdicts"},
    ),
]
