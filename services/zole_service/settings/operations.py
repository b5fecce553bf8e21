"""How the processes run."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


@dataclass(frozen=True, kw_only=True)
class OperationsSettings:
    host: str = setting("127.0.0.1", "The address that the API listens on.")
    port: int = setting(8000, "The port that the API listens on.", least=0, most=65_535)
    api_processes: int = setting(2, "How many processes answer HTTP requests.", least=1)
    replicas: int = setting(
        0, "How many replicas must have a move before it is acknowledged or shown.", least=0
    )
    outage_seconds: int = setting(
        3, "How long nobody must be able to move for turns to get that time back.", least=1
    )
    metrics_token: str | None = setting(
        None, "A token that may read /metrics and nothing else. Operators always may."
    )
    request_log: bool = setting(True, "Whether to log every request, or only those that fail.")
