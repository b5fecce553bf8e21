"""A tournament, its rounds and its events as a caller gets them."""

import hmac
from typing import Any

from zole.codec import Json, to_json
from zole.instants import Instant, format_instant
from zole.tournaments import Tournament
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.events import RoundStarted
from zole.tournaments.standings import Result, penalties, round_results, standings, tie_breaks
from zole.tournaments.state import Entrant, Round, RoundTable
from zole.tournaments.tables import table_id
from zole.tournaments.timing import next_round_at
from zole_service.eventstore.envelope import Record
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.repository import Current
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tournaments.names import EntrantNames, Notes, Person, Titles
from zole_service.features.tournaments.repository import LoadedTournament
from zole_service.http.callers import Caller
from zole_service.problems import ProblemError


class TournamentViews:
    """Builds views of tournaments, with the names and the invitation that no history holds."""

    def __init__(
        self,
        titles: Titles,
        players: Players,
        blocks: Blocks,
        keyring: Keyring,
        entrant_names: EntrantNames,
        notes: Notes,
    ) -> None:
        self._blocks, self._entrant_names, self._notes = blocks, entrant_names, notes
        self._titles, self._players, self._keyring = titles, players, keyring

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
            "name": self.title(loaded, caller),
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
            "role": _role(loaded, caller),
            "you": entrant and _own_entry(loaded, entrant),
        }

    def title(self, loaded: Current[Any], caller: Caller) -> str | None:
        """A tournament's or a season's."""
        return None if self._hides_texts(loaded, caller) else self._titles.get(loaded.id)

    def _hides_texts(self, loaded: Current[Any], caller: Caller) -> bool:
        """A mute, a suspension or a block hides what the organiser wrote, such as the title."""
        kind, id = loaded.state.organiser
        if kind != "player" or id == caller.player or caller.role == "operator":
            return False
        is_blocked = bool(caller.player and self._blocks.among(caller.player, [id]))
        return is_blocked or self._players.is_silenced(id, loaded.now)

    def view(self, loaded: LoadedTournament, caller: Caller) -> Json:
        tournament, role, running = loaded.state, _role(loaded, caller), _running(loaded.state)
        invites = tournament.regulations.private and role == "organiser"
        assistants = self._players.names(tournament.assistants if role else ())
        notes = self._notes.of(loaded.id, [x.note for x in tournament.reopenings if role])
        return self.summary(loaded, caller) | {
            "head": loaded.head.hash,
            "now": format_instant(loaded.now),
            "reveal": _reveal(tournament, caller.player),
            "lot_commitment": tournament.lot_seed.commitment,
            "invite": self.invite_code(loaded.id) if invites else None,
            "standings": self.standings(loaded, caller),
            "rulings": self._rulings(loaded, caller),
            "reopenings": [
                {"at": format_instant(at), "note": notes.get(note)}
                for at, note in tournament.reopenings
            ],
            "assistants": [{"id": id, "name": name} for id, name in assistants.items()],
            "missing_tables": running.unfinished if running else [],
        }

    def round(self, loaded: LoadedTournament, number: int, caller: Caller) -> Json:
        round = seated_round(loaded, number)
        results, seating = round_results(loaded.state, round), _seating(loaded, round)
        noted = (sheet.note for table in round.tables for sheet in table.sheets)
        notes = self._notes.of(loaded.id, noted if _role(loaded, caller) else ())
        is_abandoned = loaded.state.status == "cancelled" and round.phase != "finished"
        return {
            "round": number,
            "status": "stopped" if is_abandoned else round.phase,
            "ends_at": _time(round.ends_at),
            "tables": [
                seating[n - 1] | {"number": n} | _scores(table, results) | _versions(table, notes)
                for n, table in enumerate(round.tables, start=1)
            ],
        }

    def _rulings(self, loaded: LoadedTournament, caller: Caller) -> list[Json]:
        rulings, is_staff = loaded.state.rulings, _role(loaded, caller) is not None
        readable = [x.made.note for x in rulings if is_staff or x.made.entrant == caller.player]
        shown = readable and not self._hides_texts(loaded, caller)
        reasons = self._notes.of(loaded.id, readable if shown else ())
        return [
            {name: value for name, value in to_json(made).items() if name != "note"}
            | {"reason": reasons.get(made.note), "at": format_instant(at), "revoked": revoked}
            for made, at, revoked in rulings
        ]

    def people(self, loaded: LoadedTournament, caller: Caller) -> dict[str, Person]:
        """The entrants whose names the caller gets, by id."""
        if not loaded.state.is_hall:
            return {id: Person(x) for id, x in self._players.names(loaded.people).items() if x}
        is_hidden = self._hides_texts(loaded, caller)
        return {} if is_hidden else self._entrant_names.of(loaded.roster, loaded.people)

    def standings(self, loaded: LoadedTournament, caller: Caller) -> list[Json]:
        tournament, tables = loaded.state, tables_by_entrant(loaded)
        entrants = {entrant.id: entrant for entrant in tournament.entrants}
        people, taken = self.people(loaded, caller), penalties(tournament)
        rounds = started_rounds(tournament) if tournament.ended_at is None else []
        seats = rounds[-1].seats if rounds else {}
        prizes = {prize.player: prize.chips for prize in tournament.prizes}
        ties = tie_breaks(tournament)
        return [
            {
                "rank": rank,
                "player": row.entrant,
                "entrant": row.entrant,
                "name": (person := people.get(row.entrant)) and person.name,
                "club": person and person.club,
                "number": entrants[row.entrant].number,
                "bot": entrants[row.entrant].bot,
                "status": entrants[row.entrant].status,
                "match_points": row.match_points,
                "points": row.points,
                "table": tables.get(row.entrant),
                "table_number": (seat := seats.get(row.entrant)) and seat.table,
                "seat": seat and seat.seat,
                "penalty_match_points": taken[row.entrant][0],
                "penalty_points": taken[row.entrant][1],
                "tie_break": ties.get(row.entrant),
                "prize": prizes.get(row.entrant, 0),
            }
            for rank, row in enumerate(standings(tournament), start=1)
        ]


def _own_entry(loaded: LoadedTournament, entrant: Entrant) -> Json:
    round = _running(loaded.state)
    finished = [table for table in round.tables if table.result] if round else []
    return {
        "status": entrant.status,
        "table": tables_by_entrant(loaded).get(entrant.id),
        "table_finished": any(entrant.id in table.entrants for table in finished),
        "rank": [row.entrant for row in standings(loaded.state)].index(entrant.id) + 1,
    }


def started_rounds(tournament: Tournament) -> list[Round]:
    """A round is shown only once its tables exist, so that every id in it can be fetched."""
    return [round for round in tournament.rounds if round.phase != "seating"]


def seated_round(loaded: LoadedTournament, number: int) -> Round:
    rounds = started_rounds(loaded.state)
    if not 1 <= number <= len(rounds):
        raise ProblemError(404, "round_not_found", "That round has not been seated.")
    return rounds[number - 1]


def present_event(loaded: LoadedTournament, record: Record) -> Json:
    event = record.event()
    data = TOURNAMENT_CODEC.encode(event).data
    if isinstance(event, RoundStarted):
        data["tables"] = _seating(loaded, loaded.state.rounds[event.round - 1])
    envelope = {name: record.chained[name] for name in ("seq", "type", "at", "by")}
    return envelope | {"data": data, "hash": record.hash}


def _seating(loaded: LoadedTournament, round: Round) -> list[Json]:
    return [
        {
            "id": None if loaded.state.is_hall else table_id(loaded.id, round.number, number),
            "players": list(table.entrants),
        }
        for number, table in enumerate(round.tables, start=1)
    ]


def _scores(table: RoundTable, results: dict[str, Result]) -> Json:
    by_seat = [results[entrant] for entrant in table.entrants if entrant in results]
    return {
        "finished": table.result is not None,
        "points": [result.points for result in by_seat] or None,
        "match_points": [result.match_points for result in by_seat] or None,
    }


def _versions(table: RoundTable, notes: dict[str | None, str]) -> Json:
    versions = [to_json(sheet) | {"note": notes.get(sheet.note)} for sheet in table.sheets]
    return {"version": len(versions), "versions": versions}


def _role(loaded: LoadedTournament, caller: Caller) -> str | None:
    if loaded.state.may_organise(caller.actor):
        return "organiser"
    return "assistant" if loaded.state.is_assistant(caller.actor) else None


def _reveal(tournament: Tournament, player: str | None) -> Json | None:
    reveals = tournament.reveals
    if not (reveals and tournament.awaits_reveals and player in reveals.owing):
        return None
    return {
        "deadline": format_instant(reveals.deadline),
        "commitment": tournament.lot_seed.commitment,
        "tip": reveals.tips[player],
        "tips": [tip for _, tip in sorted(reveals.tips.items())],
    }


def _running(tournament: Tournament) -> Round | None:
    round = tournament.running_round
    return round if round and round.phase != "seating" else None


def tables_by_entrant(loaded: LoadedTournament) -> dict[str, str]:
    """The id of each entrant's table in the running round."""
    round = _running(loaded.state)
    seating = _seating(loaded, round) if round else []
    return {entrant: table["id"] for table in seating for entrant in table["players"]}


def _time(instant: Instant | None) -> str | None:
    return None if instant is None else format_instant(instant)
