"""A host's own login: it signs JWTs, and publishes its keys on a loopback port."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

ISSUER, AUDIENCE = "https://login.example", "zole"


def public_jwk(key, algorithm, **members):
    return jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | members


class Login:
    def __init__(self):
        self.keys, self.reads, self.status = {}, 0, 200
        self.add_key("first")
        login = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                login.reads += 1
                self.send_response(login.status)
                self.end_headers()
                self.wfile.write(login.jwks().encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,)).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/jwks"
        self.settings = {"jwt_issuer": ISSUER, "jwt_audience": AUDIENCE, "jwt_jwks": self.url}

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def add_key(self, key_id):
        self.keys[key_id] = ec.generate_private_key(ec.SECP256R1())

    def jwks(self):
        return json.dumps({"keys": [public_jwk(k, "ES256", kid=n) for n, k in self.keys.items()]})

    def claims(self, **changes):
        """A claim that is set to None is left out."""
        usual = {"iss": ISSUER, "aud": AUDIENCE, "sub": "user-4711", "name": "Dace"}
        claims = usual | {"exp": int(time.time()) + 3600} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, key_id="first", **changes):
        return jwt.encode(self.claims(**changes), self.keys[key_id], "ES256", {"kid": key_id})
