"""What an operator can do to a table. Each is an event like any other; nothing is edited."""

from typing import assert_never

from zole import commands as c
from zole import events as e
from zole.deciding.closing import close
from zole.deciding.dealing import deal_again_or_close
from zole.deciding.draft import Draft
from zole.deciding.revealing import end_chains
from zole.terms import Reason, VoidReason


def intervene(draft: Draft, action: c.Intervention) -> None:
    match action:
        case c.PauseTable():
            draft.require_status("playing")
            draft.add(e.TablePaused(action.reason))
        case c.ResumeTable():
            draft.require_status("paused")
            _resume(draft, action.reason)
        case c.VoidDeal():
            draft.require_status("playing", "paused")
            draft.require_deal()
            _void(draft, "operator", action.reason)
            deal_again_or_close(draft)
        case c.CloseTable():
            draft.require_status("waiting", "playing", "paused")
            _void(draft, "table_closed", action.reason)
            close(draft, "operator", action.reason)
        case c.RenewSecrets():
            draft.require_status("waiting", "playing", "paused")
            _void(draft, "restored", None)
            draft.commit_next_seed()
            end_chains(draft)
            if draft.table.status != "waiting":
                deal_again_or_close(draft)
        case _:
            assert_never(action)


def _resume(draft: Draft, reason: Reason) -> None:
    turn = draft.table.current_turn
    deadline = turn.deadline
    if deadline is not None:
        # A deal that was voided during the pause has a turn that began after it did.
        deadline += draft.command.at - max(draft.table.paused_at or 0, turn.running_since)
    draft.add(e.TableResumed(reason, deadline))


def _void(draft: Draft, reason: VoidReason, operator_reason: Reason | None) -> None:
    if (deal := draft.table.deal) is not None:
        draft.add(e.DealVoided(deal.number, reason, operator_reason))
