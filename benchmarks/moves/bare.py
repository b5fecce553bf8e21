"""The ceiling: a Flask route that does one Lua append and nothing else."""

from pathlib import Path

import redis
from flask import Flask, request


def create_app(redis_url):
    app = Flask(__name__)
    append = redis.Redis.from_url(redis_url).register_script(
        Path(__file__).with_name("bare.lua").read_text()
    )

    @app.post("/<game>")
    def move(game):
        return {"version": append([game], [request.get_json()["version"], request.get_data()])}

    return app
