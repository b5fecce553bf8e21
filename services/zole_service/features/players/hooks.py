"""How players' tokens are recognised, and how their names and blocks are kept and erased."""

from collections.abc import Iterable, Sequence

from zole.codec import Json
from zole.terms import Actor
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.features.players.lost_changes import LostChanges
from zole_service.features.players.records import Players
from zole_service.features.players.schemas import present_blocks, present_devices
from zole_service.features.players.searching import check_names, index_names
from zole_service.features.players.sign_in import SignIn
from zole_service.http.callers import IDENTIFY, Caller, PlayerId
from zole_service.lifecycle import (
    REBUILD,
    RECONCILE_PEOPLE,
    VERIFY,
    Disagreement,
    KeyGroup,
    OnProgress,
    Rebuilt,
    Stage,
)
from zole_service.parts import Parts
from zole_service.redis.protocol import Client
from zole_service.store_format import stored_format

# After the histories, so that every player in a copied history is in the backup too.
RECORDS = KeyGroup(r"zole:player:\{\w+\}", Stage.PEOPLE, counted_as="players")
LOGINS = KeyGroup(r"zole:login:.*", Stage.PEOPLE)


@IDENTIFY
def identify_player(sign_in: SignIn, token: str, may_be_new: bool) -> Caller | None:
    return sign_in.identify(token, may_be_new)


@VERIFY
def verify(parts: Parts) -> Iterable[Disagreement]:
    """An earlier format's index has other entries, until its migration makes it anew."""
    return check_names(parts.get(Players)) if stored_format(parts.get(Client)) >= 3 else ()


@REBUILD
def rebuild(players: Players, report: Rebuilt, progress: OnProgress) -> None:
    index_names(players)


@RECONCILE_PEOPLE
def repeat_lost_changes(
    env: PlayersEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    LostChanges(env, report).repeat(entries)


@OWN_DATA
def own_former_names(players: Players, player: PlayerId) -> Json:
    return {"former_names": players.all_names([player])[player][1:]}


@OWN_DATA
def own_devices(env: PlayersEnv, player: PlayerId) -> Json:
    return present_devices(env.devices.of(player), None)


own_blocks = OWN_DATA(present_blocks)


@ERASE
def forget_blocks(blocks: Blocks, player: PlayerId) -> None:
    blocks.clear(player)
