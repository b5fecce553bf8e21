"""Entropy chains for the lot. As at a table, the field and its tips are fixed before any value."""

from zole.errors import IllegalError
from zole.shuffle import Seed, check_link, check_tip
from zole.timing import REVEAL_MS
from zole.tournaments import events as e
from zole.tournaments.deciding.draft import Draft


def commit_chain(draft: Draft, player: str, tip: str | None) -> None:
    if tip is not None:
        check_tip(tip)
        draft.add(e.EntrantChainCommitted(player, tip))


def require_not_drawing(draft: Draft) -> None:
    """Whoever has seen the values must not be able to add to the field, or change its terms."""
    if draft.tournament.awaits_reveals:
        raise IllegalError("lot_being_drawn", "The lot is being drawn. Try again in a few seconds.")


def open_reveals(draft: Draft) -> None:
    if draft.tournament.reveals is None and any(x.tip for x in draft.tournament.entrants):
        draft.add(e.LotRevealsOpened(draft.command.at + REVEAL_MS))


def reveal(draft: Draft, player: str, value: str) -> None:
    reveals = draft.tournament.reveals
    if not (reveals and draft.tournament.awaits_reveals and player in reveals.owing):
        raise IllegalError("no_reveal_due", "You owe no value now. See the view's reveal.")
    check_link(value, reveals.tips[player])
    draft.add(e.LotValueRevealed(player, value))


def miss_reveals(draft: Draft) -> None:
    if reveals := draft.tournament.reveals:
        for player in reveals.owing:
            draft.add(e.LotRevealMissed(player))


def renew_secrets(draft: Draft, lot_seed: Seed) -> None:
    """After a restore, since the seed and the values that were shown after the backup are known."""
    if draft.tournament.chains_from_round is not None and draft.tournament.ended_at is None:
        draft.add(e.EntrantChainsEnded())
    if draft.tournament.status == "open":
        draft.add(e.LotCommitted(*lot_seed))
