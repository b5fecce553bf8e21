"""One untimed deal against two bots, which needs the API, Redis, the clock and a worker."""

import sys

import httpx

from scripts.dist_check.processes import wait_until


def play_a_deal(port: int) -> None:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as api:
        wait_until(lambda: _is_ready(api), "GET /readyz")
        player = api.post("/v1/players", json={"name": "Anna"}).raise_for_status().json()
        api.headers["Authorization"] = f"Bearer {player['token']}"
        wanted = {"bots": ["easy", "easy"], "rules": {"deals": 1, "turn_seconds": None}}
        table = f"/v1/tables/{api.post('/v1/tables', json=wanted).raise_for_status().json()['id']}"
        wait_until(lambda: _move_until_closed(api, table), "the deal to end")
        view = api.get(table).raise_for_status().json()
    scores = [seat["score"] for seat in view["seats"]]
    if view["last_result"] is None or sum(scores) != 0:
        sys.exit(f"The table closed without a fairly paid deal: {view}")
    print(f"Scores: {scores}", flush=True)


def _is_ready(api: httpx.Client) -> bool:
    try:
        return api.get("/readyz").status_code == 200
    except httpx.TransportError:
        return False


def _move_until_closed(api: httpx.Client, table: str) -> bool:
    view = api.get(table).raise_for_status().json()
    if view["turn"] and view["turn"]["seat"] == view["you"]:
        move = next(action for action in view["legal_actions"] if action["type"] != "concede")
        api.post(f"{table}/actions", json=move).raise_for_status()
    return bool(view["status"] == "closed")
