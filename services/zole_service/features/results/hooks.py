"""How results are rebuilt and verified, and their part in a player's download."""

from zole.codec import Json
from zole_service.features.players.extension_points import OWN_DATA
from zole_service.features.results.accounts import read_total
from zole_service.features.results.checking import disagreements
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.rebuilding import rebuild_results
from zole_service.features.results.statistics import add, statistics
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import REBUILD, VERIFY

rebuild = REBUILD(rebuild_results)
verify = VERIFY(disagreements)


@OWN_DATA
def own_results(env: ResultsEnv, player: PlayerId) -> Json:
    total = read_total(env, player)
    return {"statistics": {"player": player} | statistics(add(total.public, total.private))}
