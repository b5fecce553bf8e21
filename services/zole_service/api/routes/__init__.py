"""The routes. Each module here has a blueprint named `routes`, and is served for being here."""

from importlib import import_module
from pkgutil import iter_modules

from flask import Blueprint


def all_routes() -> list[Blueprint]:
    return [import_module(f"{__name__}.{found.name}").routes for found in iter_modules(__path__)]
