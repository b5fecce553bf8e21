"""How the processes run."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


@dataclass(frozen=True, kw_only=True)
class OperationsSettings:
    host: str = setting("127.0.0.1", "The address that the API listens on.")
    port: int = setting(8000, "The port that the API listens on.", least=0, most=65_535)
    api_processes: int = setting(2, "How many processes answer HTTP requests.", least=1)
