"""A developer's first minutes at `/docs`, pressing Execute on the examples as they stand."""

import json

from playwright.sync_api import expect

from tests.support.clients import Caller
from tests.support.waiting import eventually

# Swagger UI draws only the part of a long list that is on the screen.
_SCROLL_TO = """async (selector) => {
  for (let top = 0; !document.querySelector(selector); top += innerHeight / 2) {
    scrollTo(0, top % document.documentElement.scrollHeight);
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  }
}"""


def opened(developer, operation):
    block = developer(f".opblock[id$='-{operation}']")
    developer.page.evaluate(_SCROLL_TO, f".opblock[id$='-{operation}']")
    if not block.locator(".opblock-body").count():
        block.locator(".opblock-summary-control").click()
    return block


def execute(developer, operation):
    with developer.page.expect_response(lambda answer: answer.request.method == "POST") as answer:
        opened(developer, operation).get_by_role("button", name="Execute").click()
    assert answer.value.ok, answer.value.text()
    return answer.value.json()


def test_the_examples_make_a_player_a_table_and_moves_also_after_a_reload(visit, server):
    developer = visit().open("/docs")
    player = execute(developer, "createPlayer")
    table = execute(developer, "createTable")
    assert table["seats"][0]["player"] == player["id"]
    assert table["rules"]["turn_seconds"] is None
    same_player = Caller(server.nobody.http, player["token"])

    def make_the_example_move():
        body = opened(developer, "sendAction").locator("textarea")
        legal = eventually(lambda: same_player.view(table["id"])["legal_actions"])
        # The whole move, since the document's fixed example may have the same turn.
        eventually(lambda: json.loads(body.input_value() or "{}") == legal[0])
        execute(developer, "sendAction")

    make_the_example_move()
    make_the_example_move()
    developer.page.reload()
    expect(developer(".opblock").first).to_be_visible()
    make_the_example_move()
    assert player["token"] not in json.dumps(developer.context.storage_state())
