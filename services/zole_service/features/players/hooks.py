"""How players' tokens are recognised, and where their records come in a backup."""

from zole_service.features.players.sign_in import SignIn
from zole_service.http.callers import IDENTIFY, Caller
from zole_service.lifecycle import KeyGroup, Stage

# After the histories, so that every player in a copied history is in the backup too.
RECORDS = KeyGroup(r"zole:player:\{\w+\}", Stage.PEOPLE, counted_as="players")
LOGINS = KeyGroup(r"zole:login:.*", Stage.PEOPLE)


@IDENTIFY
def identify_player(sign_in: SignIn, token: str, may_be_new: bool) -> Caller | None:
    return sign_in.identify(token, may_be_new)
