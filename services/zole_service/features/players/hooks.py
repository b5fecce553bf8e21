"""How players' tokens are recognised, how the index of names is kept, and their backup."""

from zole.codec import Json
from zole_service.features.players.extension_points import OWN_DATA
from zole_service.features.players.records import Players
from zole_service.features.players.searching import check_names, index_names
from zole_service.features.players.sign_in import SignIn
from zole_service.http.callers import IDENTIFY, Caller, PlayerId
from zole_service.lifecycle import REBUILD, VERIFY, KeyGroup, OnProgress, Rebuilt, Stage

# After the histories, so that every player in a copied history is in the backup too.
RECORDS = KeyGroup(r"zole:player:\{\w+\}", Stage.PEOPLE, counted_as="players")
LOGINS = KeyGroup(r"zole:login:.*", Stage.PEOPLE)


@IDENTIFY
def identify_player(sign_in: SignIn, token: str, may_be_new: bool) -> Caller | None:
    return sign_in.identify(token, may_be_new)


verify = VERIFY(check_names)


@REBUILD
def rebuild(players: Players, report: Rebuilt, progress: OnProgress) -> None:
    index_names(players)


@OWN_DATA
def own_former_names(players: Players, player: PlayerId) -> Json:
    return {"former_names": players.all_names([player])[player][1:]}
