"""A secretary's routes: a hall's entrants, sheets, rounds and assistants."""

from zole.codec import Json
from zole.tournaments import commands as c
from zole_service.features.tournaments import entrants
from zole_service.features.tournaments.entrant_lists import ENCODINGS
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.hall_schemas import (
    ENTRANTS_DOC,
    Clock,
    Entrant,
    EntrantChanges,
    ListQuery,
    NewEntrant,
    NewResult,
    Reopening,
    Swap,
)
from zole_service.features.tournaments.names import Note, Person
from zole_service.features.tournaments.organising import Act, organise
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.features.tournaments.routes.acts import organiser_route, send
from zole_service.features.tournaments.schemas import TournamentRound
from zole_service.features.tournaments.views import seated_round
from zole_service.http.callers import PlayerId
from zole_service.http.routing import Call, Routes
from zole_service.problems import invalid_field, not_found

routes = Routes(__name__, "Halls", TournamentsEnv)


@organiser_route(
    routes,
    "POST",
    "/entrants",
    "hall_only already_entered ambiguous_name entrant_removed entries_closed tournament_full",
    body=NewEntrant(),
    query=ListQuery(),
    file_types=(
        "text/csv",
        "text/tab-separated-values",
        "application/vnd.ms-excel",
        "application/octet-stream",
    ),
    answer=Entrant,
    status=201,
    errors={422: "invalid_list invalid_encoding unknown_entrant"},
    doc=ENTRANTS_DOC,
)
def add_entrants(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Enter a person, or a list of people

    Send a `name`, or the id of an `entrant` who withdrew or was in another stage of the season. A
    CSV file enters all its people or none, and is answered with `entrants` and `already_entered`.
    After the start, they play from the next round.
    """
    env, caller, body, key = call.env, call.caller, call.body, call.key
    if call.file is not None:
        declared = call.request.mimetype_params.get("charset", "utf-8").lower()
        if (encoding := call.query.get("encoding", declared)) not in ENCODINGS:
            raise invalid_field("charset", f"Must be one of: {', '.join(ENCODINGS)}.")
        return entrants.enter_list(env, caller, tournament_id, call.file, encoding, key)
    if "entrant" in body:
        return entrants.enter_by_id(env, caller, tournament_id, body["entrant"], key)
    person = Person(body["name"], body.get("club"))
    return entrants.enter_by_name(env, caller, tournament_id, person, body["namesake"], key)


@organiser_route(routes, "DELETE", "/entrants/<entrant_id>", "hall_only not_entered")
def withdraw_entrant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, entrant_id: str
) -> Json:
    """Withdraw a person

    They keep what they have, and may return. Before the start, they leave the list.
    """
    env, caller = call.env, call.caller
    loaded = entrants.withdraw_entrant(env, caller, tournament_id, entrant_id, call.key)
    return env.views.view(loaded, caller)


@organiser_route(
    routes,
    "PATCH",
    "/entrants/<entrant_id>",
    "hall_only not_entered entrant_has_account",
    body=EntrantChanges(),
    answer=Entrant,
    idempotent=False,
)
def rename_entrant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, entrant_id: str
) -> Json:
    """Correct a person's name or club

    At any time, and in every stage of the season.
    """
    return entrants.rename(call.env, call.caller, tournament_id, entrant_id, call.body)


@organiser_route(
    routes,
    "DELETE",
    "/entrants/<entrant_id>/name",
    "hall_only not_entered entrant_has_account",
    idempotent=False,
)
def erase_entrant_name(
    call: Call[TournamentsEnv], tournament_id: TournamentId, entrant_id: str
) -> Json:
    """Erase a person's name

    In every stage of the season, with their club, the reasons for rulings on them, and the notes on
    their tables' results. The results stay.
    """
    loaded = entrants.erase_name(call.env, call.caller, tournament_id, entrant_id)
    return call.env.views.view(loaded, call.caller)


@organiser_route(
    routes,
    "PUT",
    "/rounds/<int:round>/tables/<int:table>/result",
    "hall_only result_exists result_changed too_many_corrections tournament_open",
    body=NewResult(),
    answer=TournamentRound,
    errors={404: "round_not_found table_not_found", 422: "invalid_result"},
)
def enter_result(
    call: Call[TournamentsEnv], tournament_id: TournamentId, round: int, table: int
) -> Json:
    """Enter or correct a table's result

    Assistants may too. The same points again change nothing, and others need a `note`. A correction
    changes the standings, and not a round that is already seated. Every version is kept.
    """
    body = call.body
    note = Note.of(body["note"]) if "note" in body else None
    sheet = c.EnterSheet(
        round, table, tuple(body["points"]), note and note.id, body.get("replaces")
    )

    def act(loaded: LoadedTournament) -> Act:
        if loaded.state.rounds and not 1 <= table <= len(seated_round(loaded, round).tables):
            raise not_found("table")
        return Act(sheet, note)

    loaded = organise(call.env, call.caller, tournament_id, act, call.key)
    return call.env.views.round(loaded, round, call.caller)


@organiser_route(
    routes,
    "POST",
    "/rounds",
    "hall_only results_missing no_more_rounds too_few_players tournament_open",
)
def seat_round(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Seat the next round

    By the standings, once every table has its result.
    """
    return send(call, tournament_id, c.SeatRound())


@organiser_route(
    routes,
    "POST",
    "/rounds/<int:round>/swaps",
    "hall_only round_not_running not_seated result_exists tournament_open",
    body=Swap(),
    answer=TournamentRound,
)
def swap_seats(call: Call[TournamentsEnv], tournament_id: TournamentId, round: int) -> Json:
    """Swap two seats

    In the running round, while neither table has a result.
    """
    swap = Act(c.SwapSeats(round, *call.body["entrants"]))
    loaded = organise(call.env, call.caller, tournament_id, swap, call.key)
    return call.env.views.round(loaded, round, call.caller)


@organiser_route(
    routes,
    "POST",
    "/rounds/<int:round>/clock",
    "hall_only round_not_running tournament_open",
    body=Clock(),
    errors={422: "invalid_clock"},
)
def set_round_clock(call: Call[TournamentsEnv], tournament_id: TournamentId, round: int) -> Json:
    """Start the round's clock again

    It sets `round_ends_at`, which is only shown: nothing happens when the time is up.
    """
    return send(call, tournament_id, c.SetClock(round, call.body.get("minutes")))


@organiser_route(routes, "POST", "/finish", "hall_only results_missing tournament_open")
def finish_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Finish, and make the standings final

    After any round whose tables all have their results.
    """
    return send(call, tournament_id, c.Finish())


@organiser_route(
    routes, "POST", "/reopen", "hall_only tournament_open tournament_playing", body=Reopening()
)
def reopen_tournament(call: Call[TournamentsEnv], tournament_id: TournamentId) -> Json:
    """Reopen a finished hall

    To correct a mistake that was found later. Then finish it again. The proof says that you did.
    """
    note = Note.of(call.body["note"])
    return send(call, tournament_id, c.Reopen(note.id), note)


@organiser_route(
    routes,
    "PUT",
    "/assistants/<player_id>",
    "hall_only too_many_assistants",
    errors={404: "player_not_found"},
)
def add_assistant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, player_id: PlayerId
) -> Json:
    """Name an assistant

    Any player, who is sent a notice, and can enter and correct results with their own token.
    """
    if call.env.players.get(player_id) is None:
        raise not_found("player")
    return send(call, tournament_id, c.AddAssistant(player_id))


@organiser_route(routes, "DELETE", "/assistants/<player_id>", "hall_only")
def remove_assistant(
    call: Call[TournamentsEnv], tournament_id: TournamentId, player_id: PlayerId
) -> Json:
    """Remove an assistant, or step down as one

    Your own id may be given as `me`. The results that they entered stand.
    """
    assistant = call.caller.player if player_id == "me" else None
    return send(call, tournament_id, c.RemoveAssistant(assistant or player_id))
