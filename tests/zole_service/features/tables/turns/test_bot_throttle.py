"""One person's many tables of bots hold up nobody else's."""

from tests.support.clients import QUICK, ok
from zole_service.jobs.queues import Queues
from zole_service.jobs.tasks import Tasks


def bots_to_move(site, player):
    table = ok(
        site.operator.post(
            "/v1/tables", {"bots": ["easy", "easy"], "first_dealer": 0, "rules": QUICK}
        ),
        201,
    )["id"]
    return table, player.join(table)["version"]


def test_when_the_worker_is_behind_each_person_gets_a_turn_and_none_is_forgotten(site):
    greedy, other = site.players(2)
    many = dict(bots_to_move(site, greedy) for _ in range(10))
    one, version = bots_to_move(site, other)

    def moved():
        return sum(greedy.view(table)["version"] > seen for table, seen in many.items())

    site.advance(1)
    site.run_due()
    assert (moved(), other.view(one)["version"] > version) == (1, True)

    for _ in range(30):
        site.advance(1)
        site.run_due()
    assert moved() == 10


def test_a_job_that_still_waits_in_the_queue_is_not_queued_again(site):
    queues = site.service.get(Queues)
    bots_to_move(site, site.player())
    for _ in range(3):
        queues.enqueue(site.lease_due())
        site.advance(10)
    assert queues.depths()["bots"] == 1

    queues.named["bots"].pop_job_id()  # As a worker does that is then killed.
    queues.enqueue(site.lease_due())
    assert queues.depths()["bots"] == 1


def test_experts_that_nobody_waits_for_think_in_a_later_queue(site):
    body = {"bots": ["expert", "expert"], "first_dealer": 0, "rules": QUICK | {"deals": 2}}
    stays, leaves = site.players(2)
    tables = [site.operator.create(**body) for _ in range(2)]
    stays.join(tables[0]), leaves.join(tables[1])
    ok(leaves.delete(f"/v1/tables/{tables[1]}/seats/me"))

    kinds = site.service.get(Tasks).named
    queues = {task.id: kinds[task.name].queue for task in site.lease_due()}
    assert queues == {tables[0]: "search", tables[1]: "reviews"}
