"""The tournaments' part in erasure and sanctions, in the ledger, and in rebuilds and audits."""

import os
from collections.abc import Iterator, Sequence

from zole.codec import Json
from zole.shuffle import Seed
from zole.terms import Actor, Fixture
from zole.tournaments import Command
from zole.tournaments import commands as c
from zole.tournaments.tables import table_id
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.audit.reading import Line
from zole_service.features.audit.spanning import verify_export
from zole_service.features.audit.stored import store_trust
from zole_service.features.ledger.extension_points import (
    CANCEL_POOL,
    FEES_AT_STAKE,
    POST_HISTORY,
    RECALL_FEES,
    WITHDRAW_ENTRIES,
    PlayState,
)
from zole_service.features.ledger.transfers import id_in
from zole_service.features.players.extension_points import (
    ERASE,
    HAS_HISTORY,
    OWN_DATA,
    REVOCATION,
    SUSPENSION,
)
from zole_service.features.tables.repository import SEES_TOURNAMENT_TABLE
from zole_service.features.tournaments.entrants import ERASE_NAME, erase_from_roster
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.exporting import ExportEnv, tournament_lines
from zole_service.features.tournaments.listings import every, halls_of, tournaments_of
from zole_service.features.tournaments.names import NAME_KEYS, notes_about
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.features.tournaments.verifier import TournamentVerifier
from zole_service.http.callers import Caller, PlayerId
from zole_service.lifecycle import (
    REBUILD,
    RECONCILE_PEOPLE,
    RESTORE,
    VERIFY,
    Disagreement,
    KeyGroup,
    OnProgress,
    Rebuilt,
    Stage,
)

NAMES = KeyGroup(NAME_KEYS, Stage.PEOPLE)


@SEES_TOURNAMENT_TABLE
def may_see_its_tournament(
    tournaments: Tournaments, table: str, fixture: Fixture, caller: Caller
) -> bool:
    # An imported table can claim any fixture, but only one table has the id that goes with it.
    if table != table_id(fixture.tournament, fixture.round, fixture.table):
        return False
    found = tournaments.load_readable([fixture.tournament])
    return any(loaded.state.admits(caller.actor) for loaded in found)


@HAS_HISTORY
def has_been_in_a_tournament(tournaments: Tournaments, player: PlayerId) -> bool:
    return bool(tournaments.index.page(tournaments_of(player), 1))


@ERASE
def leave_tournaments(env: TournamentsEnv, player: PlayerId) -> None:
    """Leave nothing waiting for them, and forget their words and the words about them."""
    _leave_for_good(env, player)
    for loaded in env.tournaments.load_readable(_ids_with(env.tournaments, player)):
        if loaded.state.organiser == Actor("player", player):
            env.titles.erase(loaded.id)
            env.entrant_names.erase_all(loaded.roster)
            env.notes.erase_all(loaded.id)
        env.notes.erase(loaded.id, notes_about(loaded.state, player))


@RECONCILE_PEOPLE
def repeat_erasures_of_names(
    env: TournamentsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    for entry in entries:
        is_erasure = entry["type"] == "operator_acted" and entry["action"] == ERASE_NAME
        if is_erasure and erase_from_roster(env, operator, entry["roster"], entry["entrant"]):
            report.counts["entrant_names"] += 1


@REVOCATION
def leave_if_locked_out(env: TournamentsEnv, player: PlayerId, for_good: bool) -> None:
    if for_good:
        _leave_for_good(env, player)


def _leave_for_good(env: TournamentsEnv, player: PlayerId) -> None:
    """Withdraw them, and cancel or resume the tournaments that would wait for their word."""
    actor = Actor("player", player)

    def let_go(loaded: LoadedTournament) -> Command | None:
        if loaded.state.status == "open":
            return Command(c.Cancel(), actor)
        is_their_pause = loaded.state.paused and not loaded.state.needs_operator_to_resume
        return Command(c.Resume(), actor) if is_their_pause else None

    _withdraw_from_all(env.tournaments, player)
    for loaded in _on_list(env.tournaments, tournaments_of(player)):
        if loaded.state.organiser == actor:
            env.tournaments.change(loaded.id, let_go)


@SUSPENSION
def withdraw_if_suspended(tournaments: Tournaments, player: PlayerId, suspended: bool) -> None:
    """So that nobody is dealt in with them. A table that they sit at plays on, and counts."""
    if suspended:
        _withdraw_from_all(tournaments, player)


@FEES_AT_STAKE
def fees_in_open_pools(env: TournamentsEnv, player: PlayerId) -> int:
    chips = 0
    for loaded in _on_list(env.tournaments, tournaments_of(player)):
        env.treasury.settle_now(loaded, [player])
        if loaded.state.ended_at is None and (entrant := loaded.state.entrant(player)):
            chips += entrant.paid
    return chips


@RECALL_FEES
def recall_fees(env: TournamentsEnv, player: PlayerId) -> None:
    for loaded in _on_list(env.tournaments, tournaments_of(player)):
        if loaded.state.ended_at is None:
            env.treasury.settle_now(env.tournaments.tell(loaded.id, c.RecallFee(player)), [player])


@WITHDRAW_ENTRIES
def withdraw_paid_entries(env: TournamentsEnv, player: PlayerId) -> None:
    """One that has begun plays on, or a player who is behind could take their fee back."""

    def withdraw(loaded: LoadedTournament) -> Command | None:
        entrant = loaded.state.entrant(player)
        is_refunded = entrant and entrant.paid and loaded.state.status == "open"
        return Command(c.Withdraw(), Actor("player", player)) if is_refunded else None

    for loaded in _on_list(env.tournaments, tournaments_of(player)):
        if withdraw(loaded):
            env.treasury.settle_now(env.tournaments.change(loaded.id, withdraw), [player])


@CANCEL_POOL
def cancel_and_refund(env: TournamentsEnv, account: str, operator: Actor) -> None:
    def cancel(loaded: LoadedTournament) -> Command | None:
        return Command(c.Cancel(), operator) if loaded.state.ended_at is None else None

    for loaded in env.tournaments.load_readable([id_in(account, "tournament") or ""]):
        env.treasury.settle_now(env.tournaments.change(loaded.id, cancel), loaded.people)


@OWN_DATA
def own_tournaments(env: TournamentsEnv, player: PlayerId) -> Json:
    ids = _ids_with(env.tournaments, player)
    listed = [
        {"id": id, "name": env.titles.get(id), "export": f"/v1/tournaments/{id}/export"}
        for id in ids
    ]
    rulings = []
    for loaded in env.tournaments.load_readable(ids):
        own = [ruling.made for ruling in loaded.state.rulings if ruling.made.entrant == player]
        reasons = env.notes.of(loaded.id, [made.note for made in own])
        rulings += [
            {
                "tournament": loaded.id,
                "number": x.number,
                "kind": x.kind,
                "reason": reasons.get(x.note),
            }
            for x in own
        ]
    return {"tournaments": listed, "rulings": rulings}


@REBUILD
def direct_running_rounds(env: TournamentsEnv, report: Rebuilt, progress: OnProgress) -> None:
    """Make any table, and collect any result, whose job or outbox entry was lost."""
    for loaded in _on_list(env.tournaments, every("playing")):
        env.director.direct(loaded, reread=True)


@RESTORE
def renew_secrets(
    tournaments: Tournaments, operator: Actor, report: Rebuilt, progress: OnProgress
) -> None:
    """The lot's seed and entrants' values may have been revealed since the backup was taken."""
    for loaded in tournaments.load_readable(tournaments.streams.ids()):
        if loaded.state.ended_at is None:
            tournaments.tell(loaded.id, c.RenewSecrets(Seed.of(os.urandom(32))))


@POST_HISTORY
def post_pool(env: TournamentsEnv, account: str) -> PlayState | None:
    if loaded := env.tournaments.load_if_any(id_in(account, "tournament") or ""):
        env.treasury.post(loaded)
    return loaded and PlayState({}, is_over=loaded.state.ended_at is not None)


@VERIFY
def verify_tournaments(env: ExportEnv) -> Iterator[Disagreement]:
    trust = store_trust(env.audit)
    for id in env.tournaments.streams.ids():
        subject = f"tournament {id}"
        try:
            loaded = env.tournaments.load(id)
            if env.tournaments.replay(id, loaded.head.seq).state != loaded.state:
                yield Disagreement(subject, "its snapshot is not the state that its events give")
            lines = map(Line, tournament_lines(env, loaded))
            *_, report = verify_export(lines, trust, [TournamentVerifier(trust)])
            if report.fault:
                yield Disagreement(subject, f"at seq {report.fault.seq}, {report.fault.reason}")
        except UNREADABLE as error:
            yield Disagreement(subject, f"it cannot be read: {error}")


def _withdraw_from_all(tournaments: Tournaments, player: PlayerId) -> None:
    def withdraw(loaded: LoadedTournament) -> Command | None:
        return loaded.state.entrant(player) and Command(c.Withdraw(), Actor("player", player))

    for loaded in _on_list(tournaments, tournaments_of(player)):
        tournaments.change(loaded.id, withdraw)


def _ids_with(tournaments: Tournaments, player: PlayerId) -> list[str]:
    """Every tournament that may hold something about them."""
    names = tournaments_of(player), halls_of(player)
    return list(dict.fromkeys(id for name in names for _, id in tournaments.index.walk(name)))


def _on_list(tournaments: Tournaments, name: str) -> Iterator[LoadedTournament]:
    return tournaments.load_readable(id for _, id in tournaments.index.walk(name))
