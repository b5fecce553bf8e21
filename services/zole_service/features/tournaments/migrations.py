"""Bringing an earlier release's tournaments up to date: their due times, and their pools."""

from contextlib import suppress
from dataclasses import dataclass

from zole.tournaments.commands import AbandonEntry
from zole.tournaments.timing import upgrade_due
from zole_service.eventstore.derived import rederive
from zole_service.eventstore.earlier_followers import EarlierFollowers
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.schedule import Schedule
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.transfers import pool_of
from zole_service.features.tournaments.followers import DIRECTING, PAYOUTS
from zole_service.features.tournaments.repository import Tournaments
from zole_service.store_format import MIGRATION


@MIGRATION
def schedule_tournament_upgrades(tournaments: Tournaments) -> None:
    for loaded in tournaments.load_readable(tournaments.streams.ids()):
        if upgrade_due(loaded.state) is not None:
            rederive(tournaments, loaded.id, ())


@dataclass(frozen=True)
class _Env:
    tournaments: Tournaments
    bookkeeper: Bookkeeper
    schedule: Schedule


@MIGRATION
def refund_fees_with_no_entry(env: _Env) -> None:
    """Format 2 charged a fee between two appends to the tournament, and the second could fail."""
    tournaments, bookkeeper = env.tournaments, env.bookkeeper
    for id in set(env.schedule.ids_with("abandon_entry")):
        env.schedule.drop(id, "abandon_entry")
    for loaded in tournaments.load_readable(tournaments.streams.ids()):
        for entry in loaded.state.paying:
            tournaments.tell(loaded.id, AbandonEntry(entry.payment))
        pool = pool_of(loaded.id)
        with suppress(*UNREADABLE):
            if fees := [
                x.transfer for x in bookkeeper.accounts.posted(pool) if x.transfer.kind == "fee"
            ]:
                commits = tournaments.streams.commits(loaded.id, loaded.head.seq)
                entered = {x.payment for c in commits for _, x in c.events({"player_entered"})}
                strays = (fee for fee in fees if fee.reference not in entered)
                refunds = ([Make(fee._replace(kind="refund", chips=-fee.chips))] for fee in strays)
                bookkeeper.make_in_order(pool, refunds)
                bookkeeper.post_history(pool)
                bookkeeper.deliver_all(pool)


@MIGRATION
def follow_pending_rounds_and_payouts(earlier: EarlierFollowers) -> None:
    earlier.hand_over("direct_round", "tournament", DIRECTING)
    earlier.hand_over("tournament_payouts", "tournament", PAYOUTS)
