"""Callers of the API, over any httpx client: in process, or to a running server."""

from tests.support.waiting import eventually

OPERATOR_TOKEN = "the-operator-token-of-the-tests"
QUICK = {"turn_seconds": None, "bot_delay_ms": 0, "deal_pause_ms": 0}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["code"]) == (status, code), problem
    return problem


class Caller:
    """Someone with a token, or nobody. `get`, `post` and `delete` return the raw response."""

    def __init__(self, http, token=None, id=None):
        self.http, self.token, self.id = http, token, id

    @classmethod
    def guest(cls, http, name):
        player = ok(http.post("/v1/players", json={"name": name}), 201)
        return cls(http, player["token"], player["id"])

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def request(self, method, path, key=None, headers=None, **options):
        headers = self.headers | ({} if key is None else {"Idempotency-Key": key}) | (headers or {})
        return self.http.request(method, path, headers=headers, **options)

    def get(self, path, **params):
        return self.request("GET", path, params=params or None)

    def post(self, path, body=None, key=None):
        return self.request("POST", path, key, json=body)

    def delete(self, path):
        return self.request("DELETE", path)

    def create(self, **table):
        """The new table's id."""
        return ok(self.post("/v1/tables", table), 201)["id"]

    def join(self, table, **seat):
        return ok(self.post(f"/v1/tables/{table}/seats", seat))

    def view(self, table):
        return ok(self.get(f"/v1/tables/{table}"))

    def send(self, table, action, key=None):
        return self.post(f"/v1/tables/{table}/actions", action, key)

    def act(self, table, action):
        return ok(self.send(table, action))

    def events(self, table):
        events = []
        while page := ok(self.get(f"/v1/tables/{table}/events", after=len(events)))["events"]:
            events += page
        return events


def seat_everyone(creator, players, **table):
    """A table with the players in seat order. The creator is the first of them, or an operator."""
    created = ok(creator.post("/v1/tables", table), 201)
    invite = {"invite": created["invite"]} if created["invite"] else {}
    for player in players:
        if player is not creator:
            player.join(created["id"], **invite)
    return created["id"]


def first_move(view):
    return view["legal_actions"][0]


def play_until(table, players, done, choose=first_move, wait=None):
    """Move for the players, who sit in seat order, until `done(view)`. Returns that view.

    `wait` is called whenever it is none of theirs to move.
    """
    view = players[0].view(table)
    while not done(view):
        seat = view["turn"]["seat"]
        if view["deal"] is None and view["top_up"] is None:  # A page has yet to reveal.
            eventually(lambda: players[0].view(table)["deal"])
            view = players[0].view(table)
        elif seat < len(players):
            own = view if view["you"] == seat else players[seat].view(table)
            view = players[seat].act(table, choose(own))
        else:
            wait()
            view = players[0].view(table)
    return view


def is_closed(view):
    return view["status"] == "closed"
