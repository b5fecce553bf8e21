"""The list of features, and their settings. `service.py` builds them."""

from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from zole_service.feature_list import Features
from zole_service.http.settings import HttpSettings
from zole_service.live.settings import LiveSettings
from zole_service.settings import ProcessSettings, Section, StoreSettings

FEATURES = Features(
    f"zole_service.features.{name}"
    for name in (
        "operators",
        "players",
        "tables",
        "register",
        "messages",
        "ledger",
        "lobby",
        "results",
        "operations",
        "audit",
        "tournaments",
        "seasons",
        "backup",
        "review",
        "webhooks",
        "site",
    )
)


@cache
def settings_of(features: Features) -> Any:
    """One dataclass with every setting. It is a subclass of each section."""
    sections = [StoreSettings, ProcessSettings, HttpSettings, LiveSettings]
    sections += features.subclasses("settings", Section)
    return make_dataclass("Settings", (), bases=(*reversed(sections),), frozen=True, kw_only=True)


if TYPE_CHECKING:

    @dataclass(frozen=True, kw_only=True)
    class Settings(LiveSettings, HttpSettings, ProcessSettings, StoreSettings): ...

else:
    Settings = settings_of(FEATURES)
