import json

import pytest
from click.testing import CliRunner

from tests.contract.scene import Scene
from tests.support.clients import Caller, ok, refused
from tests.support.deals import EVEN
from zole_service.app import FEATURES
from zole_service.cli.main import zole
from zole_service.features.operators.tokens import OperatorTokens
from zole_service.http.callers import Access
from zole_service.http.operation import Operation
from zole_service.http.routing import all_operations
from zole_service.http.scopes import ALL_SCOPES

WHY = {"reason": "other", "note": "A test."}
LOOKS = ("state", "state?as=0", "replay", "replay?format=ndjson", "export", "refusals")


def token_with(site, *scopes):
    return Caller(site.http, site.service.get(OperatorTokens).create("x", 0, scopes)[1])


def test_only_hands_sees_a_live_card(site):
    scene = Scene(site)
    scene.seated.send(scene.table, {"type": "play", "card": "QC"})  # Refused, and so kept.
    blind, seeing = token_with(site, *ALL_SCOPES - {"hands"}), token_with(site, "hands")
    paths = [f"/v1/operator/tables/{scene.table}/{look}" for look in LOOKS]
    for path in (*paths, "/v1/operator/export?open_hands=true"):
        refused(blind.http.get(path, headers=blind.headers), 403, "insufficient_scope")
        assert seeing.http.get(path, headers=seeing.headers).status_code == 200


def test_read_sees_the_cards_of_a_table_that_has_closed(site):
    table = Scene(site).table
    ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))
    reader = token_with(site, "read")
    for look in LOOKS:
        path = f"/v1/operator/tables/{table}/{look}"
        assert reader.http.get(path, headers=reader.headers).status_code == 200


def test_every_operation_refuses_a_token_with_all_scopes_but_its_own(site):
    for operation in all_operations(FEATURES):
        if operation.access not in (Access.PUBLIC, Access.PLAYER):
            others = token_with(site, *ALL_SCOPES - set(operation.scopes or ["admin"]))
            steps = ("1" if step.startswith("<") else step for step in operation.path.split("/"))
            answer = site.http.request(operation.method, "/".join(steps), headers=others.headers)
            refused(answer, 403, "insufficient_scope")


@pytest.mark.parametrize(
    ("method", "access", "scopes"),
    [
        ("GET", Access.OPERATOR, ()),
        ("POST", Access.SIGNED_IN, ()),
        ("GET", Access.VIEWER, ("read",)),
    ],
)
def test_an_operation_that_names_no_scope_is_safe(method, access, scopes):
    assert Operation("x", method, "/x", access, object, None).scopes == scopes


@pytest.mark.parametrize("flags", ["--scope read chips", "--scope chips --scope read"])
def test_the_command_makes_a_token_with_several_scopes(site, flags):
    env = {"ZOLE_REDIS_URL": site.settings.redis_url, "ZOLE_DATA_DIR": str(site.settings.data_dir)}
    made = CliRunner().invoke(zole, f"token create books {flags}", env=env)
    books = Caller(site.http, made.stdout.strip())

    (listed,) = json.loads(CliRunner().invoke(zole, "token list --json", env=env).stdout)
    assert listed["scopes"] == ["read", "chips"]
    ok(books.get("/v1/operator/log"))
    refused(books.post("/v1/tables"), 403, "insufficient_scope")


def test_a_token_gets_hands_only_when_it_is_named(site):
    env = {"ZOLE_REDIS_URL": site.settings.redis_url, "ZOLE_DATA_DIR": str(site.settings.data_dir)}
    usual, seeing = (
        Caller(site.http, CliRunner().invoke(zole, f"token create {words}", env=env).stdout.strip())
        for words in ("ilze", "referee --scope hands")
    )
    scene = Scene(site)
    scene.seated.send(scene.table, {"type": "play", "card": "QC"})
    paths = [f"/v1/operator/tables/{scene.table}/{look}" for look in LOOKS]
    for path in (*paths, "/v1/operator/export?open_hands=true"):
        assert "`hands`" in refused(usual.get(path), 403, "insufficient_scope")["detail"]
        assert seeing.get(path).status_code == 200
    refused(usual.post("/v1/tables", {"preset_deals": [EVEN]}), 403, "insufficient_scope")

    listed = json.loads(CliRunner().invoke(zole, "token list --json", env=env).stdout)
    assert {row["name"]: set(row["scopes"]) for row in listed} == {
        "ilze": ALL_SCOPES - {"hands"},
        "referee": {"hands"},
    }


def test_a_token_with_no_scope_named_may_use_every_operation(site):
    usual = token_with(site)
    for operation in all_operations(FEATURES):
        if operation.access is Access.OPERATOR and "stream" not in operation.path:
            steps = ("1" if step.startswith("<") else step for step in operation.path.split("/"))
            assert usual.request(operation.method, "/".join(steps)).status_code != 403, operation


def test_writing_to_redis_cannot_widen_a_token(site):
    reader, key = token_with(site, "read"), "zole:operator-tokens"
    ((token_id, stored),) = site.service.redis.hgetall(key).items()
    for wider in ([], ["hands", "read"]):
        site.service.redis.hset(
            key, token_id, json.dumps(json.loads(stored) | {"limited_to": wider})
        )
        refused(reader.get("/v1/operator/log"), 401, "invalid_token")
