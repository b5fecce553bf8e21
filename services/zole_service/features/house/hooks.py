"""What the policy does when the service starts."""

from contextlib import suppress

from zole.terms import Actor
from zole_service.features.house.repository import CreditLimitSet, House
from zole_service.lifecycle import CHECK_SETTINGS
from zole_service.redis.replicas import NotReplicatedError
from zole_service.settings import ANNOUNCE


@CHECK_SETTINGS
def note_unlimited_credit(house: House) -> None:
    """An API that starts on a store with no limit lets players stake on unlimited credit."""
    # It starts while a replica is away: the primary then has a policy, if an unconfirmed one.
    with suppress(NotReplicatedError):
        if not house.policy().is_set:
            house.record(Actor("service"), CreditLimitSet(None))


@ANNOUNCE
def announce_credit_limit(house: House) -> str:
    return house.policy().describe()
