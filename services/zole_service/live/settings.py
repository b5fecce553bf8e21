"""Settings of streams and long polls."""

from dataclasses import dataclass

from zole_service.settings import Section, setting


@dataclass(frozen=True, kw_only=True)
class LiveSettings(Section):
    heartbeat_seconds: float = setting(
        15.0, "How often a stream gets a heartbeat, and how long it may stall.", least=1, most=300
    )
    streams_per_player: int = setting(
        32, "How many streams and long polls one player may have open.", least=1
    )
    streams_per_address: int = setting(
        200, "How many streams and long polls with no token one address may have open.", least=1
    )
