"""Running a hall over the API, as its secretary."""

from tests.support.clients import ok

SHEETS = {3: [5, -1, -4], 4: [9, 2, -4, -7], 5: [9, 3, 0, -5, -7]}


class Hall:
    """A hall whose people are called `Person 1`, `Person 2` and so on. `ids` are theirs."""

    def __init__(self, site, people=8, *, secretary=None, **options):
        self.site, self.secretary = site, secretary or site.player("Secretary")
        body = {"name": "Club day", "venue": "hall", "rounds": 2} | options
        self.id = ok(self.secretary.post("/v1/tournaments", body), 201)["id"]
        self.path = f"/v1/tournaments/{self.id}"
        names = "".join(f"Person {number}\n" for number in range(1, people + 1))
        self.ids = [x["id"] for x in ok(self.upload(names), 201)["entrants"]] if people else []

    def upload(self, file, key=None, **params):
        headers, path = {"Content-Type": "text/csv"}, f"{self.path}/entrants"
        return self.secretary.request("POST", path, key, headers, content=file, params=params)

    def send(self, method, path, body=None, by=None, key=None):
        return (by or self.secretary).request(method, self.path + path, key, json=body)

    def do(self, act, body=None):
        return ok(self.send("POST", f"/{act}", body), 201 if act == "entrants" else 200)

    def start(self):
        self.do("start")
        return self

    def view(self, by=None):
        return ok(self.send("GET", "", by=by))

    def rows(self):
        return {row["entrant"]: row for row in self.view()["standings"]}

    def tables(self, round=1, by=None):
        return ok(self.send("GET", f"/rounds/{round}", by=by))["tables"]

    def result(self, round, table, points, by=None, key=None, **more):
        path = f"/rounds/{round}/tables/{table}/result"
        return self.send("PUT", path, {"points": points} | more, by, key)

    def enter_sheets(self, round):
        for table in self.tables(round):
            if not table["finished"]:
                ok(self.result(round, table["number"], SHEETS[len(table["players"])]))
