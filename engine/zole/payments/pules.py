"""Writing, taking, receiving and settling pules. Each step gives its parts and the pules left."""

from zole.payments.parts import Part, by_seat, collect
from zole.terms import Pules


def write_pule(pules: Pules) -> tuple[list[Part], Pules]:
    """All three passed: one common pule, or two at a table of four or five that has none open."""
    seats = len(pules.personal)
    count = 2 if seats > 3 and not pules.any_open else 1
    written = Part("pule_written", (0,) * seats, pules=count)
    return [written], pules._replace(common=pules.common + count)


def take_pule(pules: Pules, winner: int) -> tuple[list[Part], Pules]:
    """A winning declarer takes their own pule, else a common one, else the next seat's."""
    seats = len(pules.personal)
    if pules.personal[winner]:
        own = Part("own_pule_taken", (0,) * seats, (winner,), pules=1)
        return [own], _add_personal(pules, winner, -1)
    if pules.common:
        common = Part("common_pule_taken", collect([winner], 1, seats), (winner,), 1, pules=1)
        return [common], pules._replace(common=pules.common - 1)
    for step in range(1, seats):
        if pules.personal[owner := (winner + step) % seats]:
            paid = by_seat({winner: seats, owner: -seats}, seats)
            personal = Part("personal_pule_taken", paid, (winner, owner), seats, pules=1)
            return [personal], _add_personal(pules, owner, -1)
    return [], pules


def receive_pule(pules: Pules, loser: int) -> tuple[list[Part], Pules]:
    """A declarer who loses while any pule is open gets a personal one."""
    if not pules.any_open:
        return [], pules
    received = Part("pule_received", (0,) * len(pules.personal), (loser,), pules=1)
    return [received], _add_personal(pules, loser, 1)


def settle_pules(pules: Pules) -> list[Part]:
    """At the close each personal pule costs its owner 1 to every other seat. Common ones lapse."""
    seats = len(pules.personal)
    parts = [
        Part("pule_settled", collect([owner], -count, seats), (owner,), 1, pules=count)
        for owner, count in enumerate(pules.personal)
        if count
    ]
    if pules.common:
        parts.append(Part("pules_lapsed", (0,) * seats, pules=pules.common))
    return parts


def earlier_pules(pules: Pules) -> list[Pules]:
    """All that may have been open one deal before these, for a snapshot that does not say."""
    common = [pules._replace(common=pules.common + change) for change in (0, 1, -2, -1)]
    owners = range(len(pules.personal))
    personal = [_add_personal(pules, owner, change) for owner in owners for change in (1, -1)]
    return [each for each in common + personal if min(each.common, *each.personal) >= 0]


def _add_personal(pules: Pules, owner: int, change: int) -> Pules:
    personal = (own + change * (seat == owner) for seat, own in enumerate(pules.personal))
    return pules._replace(personal=tuple(personal))
