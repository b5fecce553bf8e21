"""`decide`: the events that a command causes, or the reason why it is refused."""

from typing import assert_never

from zole import commands as c
from zole.deciding import (
    dealing,
    interventions,
    moves,
    revealing,
    rounds,
    seating,
    topping_up,
    waiting,
)
from zole.deciding.draft import Draft
from zole.errors import IllegalError, NotAllowedError
from zole.events import Event
from zole.state import Table
from zole.terms import ActorKind


def decide(table: Table | None, command: c.Command) -> list[Event]:
    """The events that follow from a command. A history starts from None, with `CreateTable`.

    Raises a `ZoleError` if the command is refused. One that changes nothing gives no events.
    """
    return carry_out(table, command).events


def carry_out(table: Table | None, command: c.Command) -> Draft:
    """As `decide`, along with the table that the events evolve into."""
    action = command.action
    if isinstance(action, c.CreateTable):
        if table is not None:
            raise IllegalError("table_exists", "This table has been created already.")
        _require_sender(command, "player", "operator", "service")
        return seating.create(command, action)
    if table is None:
        raise IllegalError("no_table", "Create the table first.")

    draft = Draft(table, command)
    draft.add_entropy()
    match action:
        case c.Play() | c.Bid() | c.Bury() | c.Cut() | c.Look() | c.Concede() | c.Resume():
            if command.chain is not None:
                revealing.give_chain(draft, command.chain)
            moves.make(draft, action)
        case c.GiveChain():
            revealing.give_chain(draft, action.tip)
        case c.Reveal():
            revealing.reveal(draft, action.value)
            if table.awaits_reveals:
                dealing.deal_again_or_close(draft)
        case c.Join():
            _require_sender(command, "player")
            seating.join(draft, action)
        case c.AddBot():
            _require_sender(command, "player", "operator")
            seating.add_bot(draft, action)
        case c.Leave():
            seating.leave(draft)
        case c.TopUp():
            topping_up.top_up(draft, action.chips)
        case c.Unseat():
            seating.unseat(draft, action)
        case c.EndWait() if command.by.kind == "timeout" and table.awaits_reveals:
            revealing.miss_reveals(draft)
            dealing.deal_again_or_close(draft)
        case c.EndWait() if command.by.kind == "timeout":
            topping_up.time_out(draft)
        case c.EndWait():
            _require_sender(command, "service")
            waiting.end_wait(draft)
        case c.GiveTimeBack():
            _require_sender(command, "service")
            waiting.give_time_back(draft, action)
        case c.EndRound():
            _require_sender(command, "service")
            rounds.end_round(draft, action)
        case c.EndCredit():
            _require_sender(command, "service")
            topping_up.end_credit(draft)
        case c.PauseTable() | c.ResumeTable() | c.VoidDeal() | c.CloseTable() | c.RenewSecrets():
            _require_sender(command, "operator")
            interventions.intervene(draft, action)
        case _:
            assert_never(action)
    return draft


def _require_sender(command: c.Command, *kinds: ActorKind) -> None:
    if command.by.kind not in kinds:
        raise NotAllowedError("forbidden", f"Only the {' or '.join(kinds)} role may do this.")
