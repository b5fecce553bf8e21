"""What it costs to let a request in: rate limits, CORS and JWTs, as ratios in one run.

python -m benchmarks.admission
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug.test import EnvironBuilder

from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer

_ORIGIN = "https://play.example"
_BLOCK = 60  # One batch of the rate limit, so that every block pays for one.


def requester(site, token):
    """Asks for a view straight through WSGI, so that no client's time is counted."""
    headers = {"Authorization": f"Bearer {token}", "Origin": _ORIGIN}
    table = site.http.post("/v1/tables", headers=headers).json()["id"]
    environ = EnvironBuilder(f"/v1/tables/{table}", headers=headers).get_environ()

    def start_response(status, _):
        assert status.startswith("200"), status

    return lambda: list(site.app(dict(environ), start_response))


def requesters(url, folder):
    key = rsa.generate_private_key(65537, 2048)
    jwk = jwt.get_algorithm_by_name("RS256").to_jwk(key.public_key(), as_dict=True)
    (folder / "jwks.json").write_text(json.dumps({"keys": [jwk]}))
    login = {"jwt_issuer": "login", "jwt_audience": "zole", "jwt_jwks": str(folder / "jwks.json")}
    claims = {"iss": "login", "aud": "zole", "sub": "dace", "exp": int(time.time()) + 3600}
    for name, settings, token in (
        ("a guest, no guards", {}, None),
        ("with rate limits", {"rate_limits": True}, None),
        ("with CORS", {"cors_origins": _ORIGIN}, None),
        ("with a JWT", login, jwt.encode(claims, key, "RS256")),
    ):
        site = InProcess(url, folder / "data", lambda now: now, **settings)
        yield name, requester(site, token or site.player().token)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=90, choices=range(1, 100), metavar="1-99")
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as store:
        asks = dict(requesters(store.url, Path(folder)))
        costs = {name: [] for name in asks}
        for _ in range(rounds):
            for name, ask in asks.items():
                start = time.process_time()
                for _ in range(_BLOCK):
                    ask()
                costs[name].append((time.process_time() - start) / _BLOCK * 1e6)
    medians = {name: statistics.median(each) for name, each in costs.items()}
    for name, cost in medians.items():
        ratio = cost / medians["a guest, no guards"]
        print(f"{name:20} {cost:6.0f} µs of CPU a view   {ratio:.2f}x")


if __name__ == "__main__":
    main()
