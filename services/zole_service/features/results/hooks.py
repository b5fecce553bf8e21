"""How results are rebuilt and verified, and their part in erasure and in a player's download."""

import sys
from contextlib import suppress

from zole.codec import Json
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.players.extension_points import HAS_HISTORY, MAY_ERASE_ONESELF, OWN_DATA
from zole_service.features.players.records import Profile
from zole_service.features.results.accounts import read_total
from zole_service.features.results.checking import disagreements
from zole_service.features.results.corrections import Corrections
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.followers import RESULTS
from zole_service.features.results.ledger import balance, ledger_lines
from zole_service.features.results.projecting import PROJECTED, project_table
from zole_service.features.results.rebuilding import rebuild_results
from zole_service.features.results.statistics import add, statistics
from zole_service.features.results.views import present_ledger_line
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import closed_tables_of
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import REBUILD, VERIFY
from zole_service.problems import ProblemError

rebuild = REBUILD(rebuild_results)
verify = VERIFY(disagreements)


@PROJECTED
def post_to_wallets(bookkeeper: Bookkeeper, loaded: Loaded) -> None:
    bookkeeper.post_results(loaded)


@HAS_HISTORY
def has_corrections(corrections: Corrections, player: PlayerId) -> bool:
    return bool(corrections.of(player))


@MAY_ERASE_ONESELF
def refuse_with_a_debt(env: ResultsEnv, profile: Profile) -> None:
    """A guest can walk away anyway, but a login would come back with a clean slate."""
    if profile.login is None:
        return
    # The balance is a projection, and may not have heard yet of a table that was just lost.
    for _, table_id in env.tables.index.walk(closed_tables_of(profile.player.id)):
        if env.schedule.is_pending(table_id, RESULTS.name):
            with suppress(*UNREADABLE):
                project_table(env, TableId(table_id))
    if (chips := balance(env, profile.player.id).chips) < 0:
        detail = f"You owe {-chips:,} chips. Settle with the operator, who can also erase you."
        raise ProblemError(409, "chips_owed", detail)


@OWN_DATA
def own_results(env: ResultsEnv, player: PlayerId) -> Json:
    total = read_total(env, player)
    return {
        "statistics": {"player": player} | statistics(add(total.public, total.private)),
        "chips": balance(env, player).chips,
        "ledger": [present_ledger_line(line) for line in ledger_lines(env, player, sys.maxsize)],
    }
