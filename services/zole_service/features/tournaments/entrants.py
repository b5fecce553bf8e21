"""A hall's people: entering them by name, and correcting or erasing a name."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from hashlib import sha256

from zole.codec import Json
from zole.terms import Actor
from zole.tournaments import commands as c
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.operators.log import PUBLISHED
from zole_service.features.tournaments.entrant_lists import invalid_row, read_entrants
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.names import Person, notes_about
from zole_service.features.tournaments.organising import Act, organise, refuse_if_silenced
from zole_service.features.tournaments.repository import LoadedTournament, TournamentId
from zole_service.http.callers import Caller, PlayerId
from zole_service.problems import ProblemError

ERASE_NAME = "erase_entrant_name"
_NAMESAKES = "Several people of this season are called {}. Add the club, or enter them by id."


def enter_by_name(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    person: Person,
    is_namesake: bool,
    key: IdempotencyKey | None,
) -> Json:
    """Someone new, unless another stage of the season knows them and they are not here yet."""
    new_id = _new_ids(tournament_id, key)(0)

    def act(loaded: LoadedTournament) -> Act:
        _require_secretary(loaded, caller)
        found = [] if is_namesake else _Directory(_from_other_stages(env, loaded)).find(person)
        if len(found) > 1:
            raise ProblemError(409, "ambiguous_name", _NAMESAKES.format(person.name))
        if found:
            return Act(c.AddEntrants((found[0],)))
        return Act(c.AddEntrants((new_id,)), people={new_id: person})

    loaded = organise(env, caller, tournament_id, act, key)
    if loaded.state.entrant(new_id):
        return describe(env, loaded, [new_id])[0]
    # Someone from another stage, or the repeat of a request whose entrant has left since.
    found = _Directory(_in_the_field(env, loaded)).find(person)
    return describe(env, loaded, found[-1:] or [new_id])[0]


def enter_by_id(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    entrant: str,
    key: IdempotencyKey | None,
) -> Json:
    """Someone who had withdrawn, or who has been in another stage of the season."""

    def act(loaded: LoadedTournament) -> Act:
        _require_secretary(loaded, caller)
        if entrant not in _in_any_stage(env, loaded):
            detail = "Nobody with that id is in this tournament or another stage of its season."
            raise ProblemError(422, "unknown_entrant", detail)
        return Act(c.AddEntrants((entrant,)))

    return describe(env, organise(env, caller, tournament_id, act, key), [entrant])[0]


def enter_list(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    file: bytes,
    encoding: str,
    key: IdempotencyKey | None,
) -> Json:
    """All or none. Those who are here already are left as they are, so a list can be sent again."""
    _require_secretary(env.tournaments.load(tournament_id), caller)
    rows, new_id = read_entrants(file, encoding), _new_ids(tournament_id, key)
    ids: dict[int, str] = {}  # By row.
    already_in = set[str]()

    def act(loaded: LoadedTournament) -> Act:
        here = _in_the_field(env, loaded)
        known = _identify(rows, here, _from_other_stages(env, loaded))
        ids.update({row: known.get(row) or new_id(row) for row in rows})
        already_in.clear()
        already_in.update(here)
        entering = tuple(id for id in ids.values() if id not in here)
        new = {ids[row]: person for row, person in rows.items() if row not in known}
        return Act(c.AddEntrants(entering), people=new)

    loaded = organise(env, caller, tournament_id, act, key)
    if not ids:  # A repeat of a request that was accepted.
        directory = _Directory(_in_the_field(env, loaded))
        ids = {row: id for row, person in rows.items() for id in directory.find(person)[:1]}
    listed = describe(env, loaded, ids.values())
    return {
        "entrants": [each for each in listed if each["id"] not in already_in],
        "already_entered": [each for each in listed if each["id"] in already_in],
    }


def _identify(
    rows: dict[int, Person], here: dict[str, Person], elsewhere: dict[str, Person]
) -> dict[int, str]:
    """By row, the ids of those whom this tournament or another stage knows already."""
    directory, rows_by_id = _Directory(elsewhere | here), dict[str, int]()
    for row, person in rows.items():
        found = directory.find(person)
        if len(found) > 1 and not here.keys() >= set(found):
            raise invalid_row(row, _NAMESAKES.format(person.name))
        if found and (first := rows_by_id.setdefault(found[0], row)) != row:
            raise invalid_row(row, f"{person.name} may be the one in row {first}. Add the club.")
    return {row: id for id, row in rows_by_id.items()}


def withdraw_entrant(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    entrant: str,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    """Before the start they leave the list, and their name goes unless another stage has them."""
    loaded = organise(env, caller, tournament_id, Act(c.WithdrawEntrant(entrant)), key)
    if entrant not in _in_any_stage(env, loaded):
        env.entrant_names.erase(loaded.roster, [entrant])
    return loaded


def rename(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, entrant: str, changes: Json
) -> Json:
    loaded = _load_with_named(env, caller, tournament_id, entrant)
    refuse_if_silenced(env.players, caller, loaded.now)
    known = env.entrant_names.of(loaded.roster, [entrant]).get(entrant)
    if known is None and "name" not in changes:
        raise ProblemError(422, "invalid_request", "name: It was erased, so give it again.")
    env.entrant_names.set(loaded.roster, {entrant: (known or Person(""))._replace(**changes)})
    return describe(env, loaded, [entrant])[0]


def erase_name(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, entrant: str
) -> LoadedTournament:
    """In every stage of the season, with the notes that may speak of them."""
    loaded = _load_with_named(env, caller, tournament_id, entrant)
    erase_from_roster(env, caller.actor, loaded.roster, entrant)
    return loaded


def erase_from_roster(env: TournamentsEnv, by: Actor, roster: str, entrant: str) -> bool:
    """Returns whether there was anything to erase. The log's entry lets a restore repeat it."""
    stages = [*env.tournaments.load_readable([roster]), *env.tournaments.stages(roster)]
    notes = {stage.id: notes_about(stage.state, entrant) for stage in stages}
    has_notes = any(env.notes.of(stage, ids) for stage, ids in notes.items())
    if not (has_notes or env.entrant_names.of(roster, [entrant])):
        return False
    about: Json = {"roster": roster, "entrant": entrant}
    env.log.record(by, ERASE_NAME, **about, **{PUBLISHED: [*about]})
    for stage, ids in notes.items():
        env.notes.erase(stage, ids)
    env.entrant_names.erase(roster, [entrant])
    return True


def describe(env: TournamentsEnv, loaded: LoadedTournament, ids: Iterable[str]) -> list[Json]:
    wanted = list(ids)
    people = env.entrant_names.of(loaded.roster, wanted)
    numbers = {entrant.id: entrant.number for entrant in loaded.state.entrants}
    nameless = dict.fromkeys(Person._fields)
    return [
        {
            "id": id,
            **(people[id]._asdict() if id in people else nameless),
            "number": numbers.get(id),
        }
        for id in wanted
    ]


class _Directory:
    """Finds people by name. A club tells namesakes apart only where both have one."""

    def __init__(self, people: dict[str, Person]) -> None:
        self._clubs: dict[str, dict[str, str | None]] = defaultdict(dict)
        for id, person in people.items():
            self._clubs[person.folded.name][id] = person.folded.club

    def find(self, person: Person) -> list[str]:
        name, club = person.folded
        namesakes = self._clubs[name]
        exact = [id for id, theirs in namesakes.items() if club and theirs == club]
        return exact or [id for id, theirs in namesakes.items() if not (club and theirs)]


def _new_ids(tournament_id: str, key: IdempotencyKey | None) -> Callable[[int], str]:
    """Random ids, which are the same again when a request is repeated with its key."""
    seed = key.digest + key.fingerprint if key else os.urandom(16)
    return lambda row: sha256(seed + f"{tournament_id} {row}".encode()).hexdigest()[:20]


def _in_the_field(env: TournamentsEnv, loaded: LoadedTournament) -> dict[str, Person]:
    in_order = sorted(loaded.state.entrants, key=lambda entrant: entrant.number or 0)
    return env.entrant_names.of(loaded.roster, [entrant.id for entrant in in_order])


def _from_other_stages(env: TournamentsEnv, loaded: LoadedTournament) -> dict[str, Person]:
    """The season's people who are not in this stage."""
    return env.entrant_names.of(loaded.roster, _in_any_stage(env, loaded).difference(loaded.people))


def _in_any_stage(env: TournamentsEnv, loaded: LoadedTournament) -> set[str]:
    """The ids of the people in this tournament, and in the other stages of its season."""
    season = loaded.state.regulations.season
    others = [x for x in env.tournaments.stages(season) if x.id != loaded.id] if season else []
    return {id for stage in (loaded, *others) for id in stage.people}


def _require_secretary(loaded: LoadedTournament, caller: Caller) -> None:
    """Call it before any name is looked up, so that nobody else learns who is in a season."""
    if not loaded.require_visible(caller).state.may_organise(caller.actor):
        raise ProblemError(403, "not_organiser", "Only the organiser or an operator may do this.")
    if not loaded.state.is_hall:
        raise ProblemError(409, "hall_only", "Online, players enter under their own accounts.")


def _load_with_named(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, entrant: str
) -> LoadedTournament:
    loaded = env.tournaments.load(tournament_id)
    _require_secretary(loaded, caller)
    if loaded.state.entrant(entrant) is None and entrant not in loaded.state.barred:
        raise ProblemError(409, "not_entered", "Nobody with that id has entered this tournament.")
    if env.players.get(PlayerId(entrant)):
        detail = "This entrant's name is their account's, which only they can change."
        raise ProblemError(409, "entrant_has_account", detail)
    return loaded
