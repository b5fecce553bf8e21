"""How operators' tokens are recognised, the policy at a start, and an unmigrated log's backup."""

import hmac
from collections.abc import Sequence
from contextlib import suppress

from zole.codec import Json
from zole.terms import SERVICE, Actor
from zole_service.eventstore.keyring import Keyring
from zole_service.features.operators.house import CreditLimitSet, House
from zole_service.features.operators.named_tokens import OperatorsEnv, repeat_revocations
from zole_service.features.operators.settings import OperatorSettings
from zole_service.features.operators.tokens import OperatorTokens, operator_token
from zole_service.http.callers import IDENTIFY, Caller
from zole_service.http.scopes import ALL_SCOPES
from zole_service.lifecycle import CHECK_SETTINGS, RECONCILE_PEOPLE, KeyGroup, Rebuilt, Stage
from zole_service.redis.replicas import NotReplicatedError
from zole_service.settings import ANNOUNCE

# The log of formats 1 and 2, whose releases expect it in this part of a backup.
EARLIER_LOG = KeyGroup(r"zole:\{operators\}:.*", Stage.PEOPLE)
# After the log, so that a token whose revocation is in the backup is revoked there too.
TOKENS = KeyGroup("zole:operator-tokens", Stage.PEOPLE)


class _Credentials:
    def __init__(self, settings: OperatorSettings, keyring: Keyring, named: OperatorTokens) -> None:
        self.named, self._keyring = named, keyring
        self.first = self.digest(operator_token(settings))

    def digest(self, token: str) -> bytes:
        return self._keyring.mac("operator-id", token.encode(errors="replace"))


@IDENTIFY
def identify_operator(credentials: _Credentials, token: str, may_be_new: bool) -> Caller | None:
    if hmac.compare_digest(credentials.digest(token), credentials.first):
        first = credentials.first.hex()[:20]
        return Caller("operator", first, "operator", guessable=True, scopes=ALL_SCOPES)
    named = credentials.named.with_token(token)
    return named and Caller("operator", named.id, named.name, scopes=named.scopes)


@RECONCILE_PEOPLE
def repeat_lost_revocations(
    env: OperatorsEnv, entries: Sequence[Json], operator: Actor, note: str, report: Rebuilt
) -> None:
    report.counts["operator_tokens"] += repeat_revocations(env, operator, entries)


@ANNOUNCE
def where_the_token_is(settings: OperatorSettings) -> str:
    place = "ZOLE_OPERATOR_TOKEN" if settings.operator_token else settings.operator_token_file
    return f"The operator token is in {place}"


@CHECK_SETTINGS
def note_unlimited_credit(house: House) -> None:
    """An API that starts on a store with no limit lets players stake on unlimited credit."""
    # It starts while a replica is away: the primary then has a policy, if an unconfirmed one.
    with suppress(NotReplicatedError):
        if not house.policy().is_set:
            house.record(SERVICE, CreditLimitSet(None))


@ANNOUNCE
def announce_credit_limit(house: House) -> str:
    return house.policy().describe()
