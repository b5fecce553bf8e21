import pytest

from tests.support.clients import QUICK, ok, refused, seat_everyone
from tests.support.streams import watch


@pytest.fixture
def anna(site):
    return site.player()


@pytest.fixture
def table(anna):
    return anna.create(private=True)


@pytest.fixture
def ticket(anna, table):
    return ok(anna.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]


def test_a_ticket_opens_streams_for_a_minute(site, table, ticket):
    for seconds in (0, 59):
        site.advance(seconds)
        with watch(site.nobody, table, ticket=ticket) as stream:
            assert next(stream)["type"] == "table_created"
    site.advance(1)
    refused(site.nobody.get(f"/v1/tables/{table}/stream", ticket=ticket), 401, "invalid_ticket")


def test_a_ticket_is_good_for_nothing_but_its_own_tables_stream(site, anna, table, ticket):
    other = anna.create(private=True)
    refused(site.nobody.get(f"/v1/tables/{other}/stream", ticket=ticket), 401, "invalid_ticket")
    refused(site.nobody.get(f"/v1/tables/{table}", ticket=ticket), 404, "table_not_found")
    as_token = {"Authorization": f"Bearer {ticket}"}
    refused(site.http.post(f"/v1/tables/{table}/tickets", headers=as_token), 401, "invalid_token")


def test_a_bearer_token_is_not_taken_as_a_ticket(site, anna, table):
    refused(site.nobody.get(f"/v1/tables/{table}/stream", ticket=anna.token), 401, "invalid_ticket")


def test_a_ticket_dies_with_the_token_that_bought_it(site, anna, table, ticket):
    assert anna.delete("/v1/players/me/tokens").is_success
    refused(site.nobody.get(f"/v1/tables/{table}/stream", ticket=ticket), 401, "invalid_token")


def test_a_ticket_gets_in_where_watching_needs_a_token(start_site):
    site = start_site(guests=False)
    table = seat_everyone(site.operator, [], rules=QUICK)
    ticket = ok(site.operator.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]

    refused(site.nobody.get(f"/v1/tables/{table}/stream"), 401, "missing_token")
    assert site.nobody.get(f"/v1/tables/{table}/stream", ticket=ticket).status_code == 200


def test_redis_holds_neither_the_ticket_nor_the_token(site, anna, ticket):
    [key] = site.service.redis.keys("zole:ticket:*")
    stored = key + site.service.redis.get(key)

    assert ticket.encode() not in stored
    assert anna.token.encode() not in stored
    assert 0 < site.service.redis.ttl(key) <= 60
