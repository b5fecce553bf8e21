"""Setting the rake and the house limits."""

from zole.codec import to_json
from zole.terms import Actor
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operators.house import TermsSet
from zole_service.features.operators.log import PUBLISHED
from zole_service.features.operators.terms import HouseTerms


def set_house_terms(env: OperationsEnv, operator: Actor, terms: HouseTerms) -> None:
    if terms != env.bookkeeper.house.policy().terms:
        told = to_json(terms)
        env.log.record(operator, "set_house_terms", **told, **{PUBLISHED: [*told]})
        env.bookkeeper.house.record(operator, TermsSet(terms))
