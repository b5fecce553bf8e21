from contextlib import ExitStack

import pytest

from tests.support.clients import ok
from tests.support.redis_server import RedisServer
from tests.support.service import disagreements
from tests.support.waiting import eventually, free_port
from tests.zole_service.features.results.club import delete, everything_shown, play, quick_matched
from zole_service.rebuilding import rebuild


@pytest.fixture
def redis_url(tmp_path_factory):
    """Two primaries, with half of the slots each."""
    with ExitStack() as stack:
        nodes = []
        for first_slot in (0, 8192):
            bus = str(free_port())
            options = "--cluster-enabled", "yes", "--cluster-port", bus
            node = stack.enter_context(RedisServer(tmp_path_factory.mktemp("node"), *options))
            node.client.execute_command("CLUSTER ADDSLOTSRANGE", first_slot, first_slot + 8191)
            nodes.append(node)
        nodes[0].client.execute_command("CLUSTER MEET", "127.0.0.1", node.port, bus)
        eventually(lambda: all(n.client.cluster("INFO")["cluster_state"] == "ok" for n in nodes))
        yield f"redis+cluster://127.0.0.1:{node.port}"


def test_matching_results_and_rebuilding_work_across_slots(start_site):
    site = start_site(rate_limits=True)
    players = site.players()
    tables = [quick_matched(players, deals=2) for _ in range(6)]
    scores = [play(site, table, seed=seed).scores for seed, table in enumerate(tables)]
    tables.append(ok(players[1].post(f"/v1/tables/{tables[0]}/rematch", key="once"))["id"])
    site.run_due()
    live = everything_shown(site, players, tables)
    chips = [5 * sum(own) for own in zip(*scores, strict=True)]
    assert [own["balance"]["chips"] for own in live["players"]] == chips
    # The same three players are rated only for their first three tables together.
    assert [player["tables"] for player in live["leaderboard"]["players"]] == [3, 3, 3]

    delete(site, "*:sheet:*", "account:*", "{ratings}*", "*:snapshot:*", "{*}:index", "{*}:due")
    assert rebuild(site.service).counts["tables"] == 7
    assert everything_shown(site, players, tables) == live
    assert list(disagreements(site.service)) == []
