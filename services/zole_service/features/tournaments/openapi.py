"""What the OpenAPI document says of the parameters in tournaments' paths."""

from zole_service.http.describing import PathParameter

TOURNAMENT_ID = PathParameter(
    "tournament_id",
    "A tournament's `id`.",
    errors={404: "tournament_not_found", 500: "history_damaged"},
)
ROUND = PathParameter(
    "round", "A round's number, counted from 1.", 1, {"type": "integer", "minimum": 1}
)
ENTRANT_ID = PathParameter("entrant_id", "The `player` of a row of the standings.")
