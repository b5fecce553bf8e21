import pytest

from tests.support.clients import QUICK, first_move, is_closed, play_until, seat_everyone
from tests.support.driving import Driver, player
from tests.support.histories import export_of
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from zole import commands as c
from zole.shuffle import entropy_digest


@pytest.fixture(scope="session")
def closed():
    """Two deals: a lielais with a timeout and entropy in it, and then a conceded zole."""
    driver = Driver(deals=2, table={"first_dealer": None})
    driver.time_out()
    driver.send(c.Bid("lielais"), player(driver.seat), entropy=entropy_digest("salt"))
    while driver.table.deal.number == 1:
        driver.now += 1000
        driver.step()
    driver.move(c.Bid("zole"))
    driver.move(c.Concede())
    return export_of(driver)


@pytest.fixture
def play(site):
    """Plays a staked table of lielais deals through the API, to its close unless told otherwise."""

    def bid_lielais(view):
        site.advance(1)
        bid = {"type": "bid", "contract": "lielais", "entropy": view["head"]}
        return bid if view["deal"]["phase"] == "bidding" else first_move(view)

    def play(players, deals=1, until=is_closed, **table):
        rules = QUICK | {"deals": deals, "stake": 5, "melnais": False}
        table_id = seat_everyone(players[0], players, rules=rules, **table)
        play_until(table_id, players, until, bid_lielais)
        return table_id

    return play


@pytest.fixture(scope="session")
def other_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("other-redis")) as server:
        yield server


@pytest.fixture
def elsewhere(site, other_redis, tmp_path):
    """Another service, with a store and keys of its own."""
    other_redis.client.flushall()
    other = InProcess(other_redis.url, tmp_path / "elsewhere", site.time)
    yield other
    other.service.close()
