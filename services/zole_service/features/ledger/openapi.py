"""The members that refusals over chips add to a problem, for the OpenAPI document."""

from typing import Any

from zole_service.http.describing import Components

_MEMBERS = {
    "needed": "With `insufficient_chips`: the chips that the request takes.",
    "available": "With `insufficient_chips`: the player's chips that are not held.",
    "missing": "With `insufficient_chips`: how many more would do.",
    "chips": "With `chips_left`: the chips that would be given up.",
}


def _register(spec: Any) -> None:
    for name, description in _MEMBERS.items():
        member = {"type": "integer", "description": description}
        spec.components.schemas["Problem"]["properties"][name] = member


COMPONENTS = Components(_register)
