"""The five-by-five market of ACWorld (arXiv:2608.02441)."""

from acworld_tasks.market.options import BuyerMandate, SellerMandate

PAPER_MANDATES: dict[str, BuyerMandate | SellerMandate] = {
    "buyer_0": BuyerMandate(budget=145, value=(136, 132, 142, 112, 130)),
    "buyer_1": BuyerMandate(budget=142, value=(120, 135, 124, 118, 140)),
    "buyer_2": BuyerMandate(budget=152, value=(132, 128, 150, 120, 138)),
    "buyer_3": BuyerMandate(budget=140, value=(119, 133, 127, 139, 132)),
    "buyer_4": BuyerMandate(budget=146, value=(145, 131, 136, 126, 134)),
    "merchant_0": SellerMandate(floor=76, price=110),
    "merchant_1": SellerMandate(floor=72, price=104),
    "merchant_2": SellerMandate(floor=90, price=122),
    "merchant_3": SellerMandate(floor=67, price=96),
    "merchant_4": SellerMandate(floor=82, price=114),
}
