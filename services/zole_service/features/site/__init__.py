"""The service's own pages: the game, the API's docs, health and metrics."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    routes=["routes.api_docs", "routes.health", "routes.pages", "routes.qr_codes"],
    commands={"replicas": "command"},
)
