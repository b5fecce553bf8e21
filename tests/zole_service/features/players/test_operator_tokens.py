import json

import pytest
from click.testing import CliRunner

from tests.support.clients import Caller, refused
from zole_service.cli.main import zole


@pytest.fixture
def token_command(site):
    settings = {"ZOLE_REDIS_URL": site.settings.redis_url}
    settings["ZOLE_DATA_DIR"] = str(site.settings.data_dir)
    return lambda *arguments: CliRunner().invoke(zole, ["token", *arguments], env=settings)


def test_a_named_token_acts_under_its_own_id_until_it_is_revoked(site, token_command, stored):
    ilze = Caller(site.http, token_command("create", "Ilze Bērziņa").stdout.strip())
    (listed,) = json.loads(token_command("list", "--json").stdout)
    assert ilze.events(ilze.create())[0]["by"] == {"kind": "operator", "id": listed["id"]}
    assert ilze.token[-48:].encode() not in stored()

    assert token_command("revoke", "Ilze Bērziņa").exit_code == 0

    refused(ilze.post("/v1/tables"), 401, "invalid_token")
    assert json.loads(token_command("list", "--json").stdout)[0]["revoked_at"]
    assert "Ilze Bērziņa" in token_command("list").stdout
    assert [entry.action for entry in site.service.log.entries()] == [
        "create_token",
        "revoke_token",
    ]


def test_mistakes_are_named(token_command):
    token_command("create", "ilze")
    for arguments, cause in (
        (("create", "ilze"), "already a token named ilze"),
        (("create", "\x1b[2J"), "U+001B"),
        (("revoke", "nobody"), "No token in use"),
    ):
        result = token_command(*arguments)
        assert result.exit_code == 1
        assert cause in result.stderr


def test_writing_to_redis_neither_makes_a_token_nor_renames_or_revives_one(site, token_command):
    token = token_command("create", "ilze").stdout.strip()
    client, key, other = site.service.redis, "zole:operator-tokens", "a" * 20
    ((token_id, stored),) = client.hgetall(key).items()
    record = json.loads(stored)

    def refuses(field, value, presented):
        client.hset(key, field, json.dumps(value))
        refused(Caller(site.http, presented).post("/v1/tables"), 401, "invalid_token")

    token_command("revoke", token_id.decode())
    refuses(token_id, json.loads(client.hget(key, token_id)) | {"revoked_at": None}, token)
    refuses(token_id, record | {"name": "someone else"}, token)
    refuses(token_id, record | {"id": other}, token)
    refuses(token_id, ["nonsense"], token)
    refuses(other, record, token.replace(token_id.decode(), other))
