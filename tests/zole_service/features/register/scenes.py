"""Tables to fill the register with, and ways to read it."""

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.histories import parse
from tests.support.service import catch_up
from zole_service.features.register import keys
from zole_service.features.register.checkpoints import Checkpoint
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.migrations import schedule_backfill
from zole_service.features.register.register import Register

WHY = {"reason": "other", "note": "Words of an operator"}


def bold(view):
    """Bids at once, so that every deal is played and paid."""
    return next(
        (move for move in view["legal_actions"] if move.get("contract") == "zole"),
        view["legal_actions"][0],
    )


def play_table(site, players, deals=1, stake=10, done=is_closed, **table):
    rules = QUICK | {"deals": deals, "stake": stake}
    table_id = seat_everyone(players[0], players, rules=rules, **table)
    play_until(table_id, players, done, bold)
    return table_id


def feed(site, after=-1):
    catch_up(site.service)
    entries = []
    while (page := ok(site.operator.get("/v1/operator/feed", after=after)))["entries"]:
        entries, after = entries + page["entries"], page["next"]
    return entries


def pad(service, size):
    """Grow the register to this size with entries of no source."""
    register = service.get(Register)
    while register.head().size < size:
        register.book(lambda head: [{"type": "padding"}] * min(2_000, size - head.size))


def forget_register(site):
    """Make the store one from before there was a register."""
    redis = site.service.redis
    redis.delete(*redis.scan_iter("zole:*:outbox*"), *redis.scan_iter(f"{keys.PREFIX}*"), "none")
    site.service.get(LastSeen).path.unlink(missing_ok=True)
    site.service.parts.bind(schedule_backfill.function)()


def checkpoint(site):
    return Checkpoint.parse(site.nobody.get("/v1/register/checkpoint").text)


def copy_of_redis(site):
    redis = site.service.redis
    return {key: redis.dump(key) for key in redis.scan_iter("zole:*")}


def roll_back(site, copy):
    """As a failover to a replica that was behind."""
    site.service.redis.flushall()
    for key, dumped in copy.items():
        site.service.redis.restore(key, 0, dumped)


def lose_entries(site, kept, lost):
    """Grow the register to `lost` entries, and fall back to `kept`. Returns the last checkpoint."""
    pad(site.service, kept)
    earlier = copy_of_redis(site)
    pad(site.service, lost)
    last = checkpoint(site)
    roll_back(site, earlier)
    site.advance(1)
    return last


def disagreements(result):
    return [line["disagreement"] for line in parse(result.stdout) if "disagreement" in line]
