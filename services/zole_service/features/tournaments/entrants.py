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
from zole_service.features.tournaments.entrant_lists import invalid_row
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.names import Person, notes_about
from zole_service.features.tournaments.organising import organise, require_voice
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

    def choose(loaded: LoadedTournament) -> dict[str, Person]:
        known = {} if is_namesake else _from_other_stages(env, loaded)
        found = _Directory(known).find(person)
        if len(found) > 1:
            raise ProblemError(409, "ambiguous_name", _NAMESAKES.format(person.name))
        return {found[0]: known[found[0]]} if found else {new_id: person}

    loaded = _enter(env, caller, tournament_id, choose, key, {new_id})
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

    def action(loaded: LoadedTournament) -> c.AddEntrants:
        _require_secretary(loaded, caller)
        if not any(entrant in stage.people for stage in env.tournaments.with_other_stages(loaded)):
            detail = "Nobody with that id is in this tournament or another stage of its season."
            raise ProblemError(422, "unknown_entrant", detail)
        return c.AddEntrants((entrant,))

    return describe(env, organise(env, caller, tournament_id, action, key), [entrant])[0]


def enter_list(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    rows: dict[int, Person],
    key: IdempotencyKey | None,
) -> Json:
    """All or none. Those who are here already are left as they are, so a list can be sent again."""
    new_ids = dict(zip(rows, map(_new_ids(tournament_id, key), rows), strict=True))
    added: dict[str, Person] = {}
    present: list[str] = []

    def choose(loaded: LoadedTournament) -> dict[str, Person]:
        added.clear()
        present.clear()
        here, known = _in_the_field(env, loaded), _from_other_stages(env, loaded)
        directory, rows_by_id = _Directory(known | here), dict[str, int]()
        for row, person in rows.items():
            found = directory.find(person) or [new_ids[row]]
            if len(found) > 1 and not here.keys() >= set(found):
                raise invalid_row(row, _NAMESAKES.format(person.name))
            if (first := rows_by_id.setdefault(found[0], row)) != row:
                raise invalid_row(
                    row, f"{person.name} may be the one in row {first}. Add the club."
                )
            if found[0] in here:
                present.append(found[0])
            else:
                added[found[0]] = person
        return added

    loaded = _enter(env, caller, tournament_id, choose, key, set(new_ids.values()))
    if not added and not present:  # A repeat of a request that was accepted.
        directory = _Directory(_in_the_field(env, loaded))
        added = {id: person for person in rows.values() for id in directory.find(person)[:1]}
    return {
        "entrants": describe(env, loaded, added),
        "already_entered": describe(env, loaded, present),
    }


def withdraw_entrant(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    entrant: str,
    key: IdempotencyKey | None,
) -> LoadedTournament:
    """Before the start they leave the list, and their name goes unless another stage has them."""
    loaded = organise(env, caller, tournament_id, c.WithdrawEntrant(entrant), key)
    if not any(entrant in stage.people for stage in env.tournaments.with_other_stages(loaded)):
        env.entrant_names.erase(loaded.roster, entrant)
    return loaded


def rename(
    env: TournamentsEnv, caller: Caller, tournament_id: TournamentId, entrant: str, changes: Json
) -> Json:
    loaded = _load_with_named(env, caller, tournament_id, entrant)
    require_voice(env, caller, loaded.now)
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
    env.entrant_names.erase(roster, entrant)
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


def _enter(
    env: TournamentsEnv,
    caller: Caller,
    tournament_id: TournamentId,
    choose: Callable[[LoadedTournament], dict[str, Person]],
    key: IdempotencyKey | None,
    new_ids: set[str],
) -> LoadedTournament:
    chosen: dict[str, Person] = {}

    def action(loaded: LoadedTournament) -> c.AddEntrants:
        _require_secretary(loaded, caller)
        chosen.clear()
        chosen.update(choose(loaded))
        return c.AddEntrants(tuple(chosen))

    def save_names(loaded: LoadedTournament) -> None:
        env.entrant_names.set(loaded.roster, {x: chosen[x] for x in chosen.keys() & new_ids})

    return organise(env, caller, tournament_id, action, key, save_names)


def _in_the_field(env: TournamentsEnv, loaded: LoadedTournament) -> dict[str, Person]:
    in_order = sorted(loaded.state.entrants, key=lambda entrant: entrant.number or 0)
    return env.entrant_names.of(loaded.roster, [entrant.id for entrant in in_order])


def _from_other_stages(env: TournamentsEnv, loaded: LoadedTournament) -> dict[str, Person]:
    """The season's people who are not in this stage."""
    everyone = {id for stage in env.tournaments.with_other_stages(loaded) for id in stage.people}
    return env.entrant_names.of(loaded.roster, everyone.difference(loaded.people))


def _require_secretary(loaded: LoadedTournament, caller: Caller) -> None:
    """Before any name is looked up, so that nobody else learns who is in a season."""
    if not loaded.require_visible(caller).is_organised_by(caller):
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
