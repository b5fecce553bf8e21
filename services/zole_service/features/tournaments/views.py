"""A tournament, its rounds and its events as a caller gets them."""

import hmac

from zole.codec import Json, to_json
from zole.instants import Instant, format_instant
from zole.tournaments import Tournament
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.events import RoundStarted
from zole.tournaments.scoring import match_points
from zole.tournaments.standings import standings
from zole.tournaments.state import Round, RoundTable
from zole.tournaments.tables import table_id
from zole.tournaments.timing import next_round_at
from zole_service.eventstore.envelope import Record
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tournaments.names import TournamentNames
from zole_service.features.tournaments.repository import LoadedTournament
from zole_service.http.callers import Caller, PlayerId
from zole_service.problems import ProblemError


class TournamentViews:
    """Builds views of tournaments, with the names and the invitation that no history holds."""

    def __init__(
        self, names: TournamentNames, players: Players, blocks: Blocks, keyring: Keyring
    ) -> None:
        self._blocks = blocks
        self._names, self._players, self._keyring = names, players, keyring

    def invite_code(self, tournament_id: str) -> str:
        return self._keyring.mac("tournament-invite", tournament_id.encode()).hex()[:20]

    def require_invited(self, loaded: LoadedTournament, caller: Caller, invite: str | None) -> None:
        """Anyone who may see it, or who holds its invitation."""
        if not hmac.compare_digest((invite or "").encode(), self.invite_code(loaded.id).encode()):
            loaded.require_visible(caller)

    def summary(self, loaded: LoadedTournament, caller: Caller) -> Json:
        tournament, rounds = loaded.state, started_rounds(loaded.state)
        entrant, running = tournament.entrant(caller.player), _running(tournament)
        return {
            "id": loaded.id,
            "name": self._title(loaded, caller),
            "version": loaded.head.seq,
            "status": tournament.status,
            "end_reason": tournament.end_reason,
            "organiser": tournament.organiser._asdict(),
            **to_json(tournament.regulations),
            "created_at": format_instant(tournament.created_at),
            "entrants": len(tournament.entrants),
            "pool": tournament.pool,
            "round": len(rounds),
            "round_ends_at": _time(running.ends_at if running else None),
            "next_round_at": _time(next_round_at(tournament)),
            "paused": tournament.paused,
            "you": entrant
            and {"status": entrant.status, "table": tables_by_entrant(loaded).get(entrant.id)},
        }

    def _title(self, loaded: LoadedTournament, caller: Caller) -> str | None:
        """The name is the organiser's words, so a mute, a suspension or a block hides it."""
        kind, id = loaded.state.organiser
        if kind == "player" and id and id != caller.player and caller.role != "operator":
            organiser = PlayerId(id)
            is_blocked = caller.player and self._blocks.among(caller.player, [organiser])
            if is_blocked or self._players.is_silenced(organiser, loaded.now):
                return None
        return self._names.get(loaded.id)

    def view(self, loaded: LoadedTournament, caller: Caller) -> Json:
        invites = loaded.state.regulations.private and loaded.is_organised_by(caller)
        return self.summary(loaded, caller) | {
            "head": loaded.head.hash,
            "now": format_instant(loaded.now),
            "lot_commitment": loaded.state.lot_seed.commitment,
            "invite": self.invite_code(loaded.id) if invites else None,
            "standings": self.standings(loaded),
        }

    def standings(self, loaded: LoadedTournament) -> list[Json]:
        tournament, tables = loaded.state, tables_by_entrant(loaded)
        entrants = {entrant.id: entrant for entrant in tournament.entrants}
        names = self._players.names(x.id for x in tournament.entrants if x.bot is None)
        prizes = {prize.player: prize.chips for prize in tournament.prizes}
        return [
            {
                "rank": rank,
                "player": row.entrant,
                "name": names.get(row.entrant),
                "bot": entrants[row.entrant].bot,
                "status": entrants[row.entrant].status,
                "match_points": row.match_points,
                "points": row.points,
                "table": tables.get(row.entrant),
                "prize": prizes.get(row.entrant, 0),
            }
            for rank, row in enumerate(standings(tournament), start=1)
        ]


def started_rounds(tournament: Tournament) -> list[Round]:
    """A round is shown only once its tables exist, so that every id in it can be fetched."""
    return [round for round in tournament.rounds if round.phase != "seating"]


def round_view(loaded: LoadedTournament, number: int) -> Json:
    rounds = started_rounds(loaded.state)
    if not 1 <= number <= len(rounds):
        raise ProblemError(404, "round_not_found", "That round has not been seated.")
    round = rounds[number - 1]
    is_abandoned = loaded.state.status == "cancelled" and round.phase != "finished"
    return {
        "round": number,
        "status": "stopped" if is_abandoned else round.phase,
        "ends_at": _time(round.ends_at),
        "tables": [
            seating | _scores(table)
            for seating, table in zip(_seating(loaded.id, round), round.tables, strict=True)
        ],
    }


def present_event(loaded: LoadedTournament, record: Record) -> Json:
    event = record.event()
    data = TOURNAMENT_CODEC.encode(event).data
    if isinstance(event, RoundStarted):
        data["tables"] = _seating(loaded.id, loaded.state.rounds[event.round - 1])
    envelope = {name: record.chained[name] for name in ("seq", "type", "at", "by")}
    return envelope | {"data": data, "hash": record.hash}


def _seating(tournament_id: str, round: Round) -> list[Json]:
    return [
        {"id": table_id(tournament_id, round.number, number), "players": list(table.entrants)}
        for number, table in enumerate(round.tables, start=1)
    ]


def _scores(table: RoundTable) -> Json:
    latest = table.result or table.so_far
    won = table.result.match_points if table.result else latest and match_points(latest.points)
    return {
        "finished": table.result is not None,
        "points": latest and list(latest.points),
        "match_points": won and list(won),
    }


def _running(tournament: Tournament) -> Round | None:
    round = tournament.running_round
    return round if round and round.phase != "seating" else None


def tables_by_entrant(loaded: LoadedTournament) -> dict[str, str]:
    """The id of each entrant's table in the running round."""
    round = _running(loaded.state)
    seating = _seating(loaded.id, round) if round else []
    return {entrant: table["id"] for table in seating for entrant in table["players"]}


def _time(instant: Instant | None) -> str | None:
    return None if instant is None else format_instant(instant)
