"""Double entry for money and for stock: the only code that changes a balance or a count."""

from acworld_kernels.journal import Line, note, record
from acworld_kernels.native import kernel
from acworld_kernels.tables import World


@kernel
def transfer(
    world: World, payer: int, payee: int, cents: int, purpose: int, subject: int = 0
) -> None:
    """Move money between two accounts. Whether the payer may be overdrawn is the verb's check."""
    if cents:
        world.accounts[payer].balance -= cents
        world.accounts[payee].balance += cents
        record(world, Line.MONEY, payer, payee, cents, purpose, subject)


@kernel
def move(world: World, stock: int, source: int, target: int, units: int, subject: int = 0) -> None:
    """Move units of one stock row between two places."""
    if units:
        counts = world.stocks[stock].units
        counts[source] -= units
        counts[target] += units
        record(world, Line.STOCK, stock, source, target, units, subject)


@kernel
def open_books(world: World) -> None:
    """Journal the opening balances and holdings, so that an auditor needs nothing else."""
    if len(world.journal) == 0:
        return
    for index in range(1, len(world.accounts)):
        account = world.accounts[index]
        note(world, Line.BALANCE, index, account.owner, account.kind, account.balance)
    for index in range(1, len(world.stocks)):
        stock = world.stocks[index]
        for place in range(len(stock.units)):
            if stock.units[place]:
                note(world, Line.HOLDING, index, stock.owner, stock.item, place, stock.units[place])
