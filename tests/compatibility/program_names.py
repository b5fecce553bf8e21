"""Prints the public names of the installed `zole` command and Python packages, one a line.

It is run by the interpreter of the release that it describes, so it imports nothing of the tests.
With `--promised` it leaves out what is there but was never promised, such as a module's imports.
"""

import inspect
import os
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

import click

import zole
import zole_bots

PROMISED_ONLY = "--promised" in sys.argv
OPAQUE = {"zole.Table"}  # Its fields may change: docs/contributors/library.md says so.
INTERNAL_FLAGS = {"--listener"}
PLAIN = (str, int, float, type(None))


def root_command():
    [script] = entry_points(group="console_scripts", name="zole")
    with mock.patch.object(click.Command, "main", autospec=True) as main:
        script.load()()
    return main.call_args.args[0]


def command_names(command, context):
    path = context.command_path
    yield path
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.get_params(context):
        if param in arguments:
            spellings = [f"argument {arguments.index(param) + 1}"]
        else:
            spellings = [*param.opts, *param.secondary_opts]
        for spelling in set(spellings) - (INTERNAL_FLAGS if PROMISED_ONLY else set()):
            yield f"{path} {spelling}"
            yield from (f"{path} {spelling} {fact}" for fact in parameter_facts(param, context))
        if param.required:
            yield f"{path} requires {spellings[0]}"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            child = command.get_command(context, name)
            yield from command_names(child, click.Context(child, context, name))


def parameter_facts(param, context):
    if PROMISED_ONLY and INTERNAL_FLAGS & set(param.opts):
        return
    if getattr(param, "is_flag", False):
        yield "takes no value"
    elif isinstance(default := param.get_default(context), str | int | float | os.PathLike):
        yield f"defaults to {str(default).replace(str(Path.home()), '~')}"
    if param.nargs == -1 or param.multiple:
        yield "repeats"
    yield from (f"takes {choice}" for choice in getattr(param.type, "choices", ()))
    for flag in param.opts:
        variable = "ZOLE_" + flag.lstrip("-").replace("-", "_").upper()
        with mock.patch.dict(os.environ, {variable: "set"}):
            if param.resolve_envvar_value(context) == "set":
                yield f"reads {variable}"


def python_names(path, value):
    yield path
    if path in OPAQUE:
        return
    if inspect.ismodule(value):
        for name, member in vars(value).items():
            home = getattr(member, "__module__", value.__name__)
            is_own = home == value.__name__ and not inspect.ismodule(member)
            if not name.startswith("_") and (is_own or (not PROMISED_ONLY and is_ours(member))):
                yield from python_names(f"{path}.{name}", member)
    elif inspect.isclass(value):
        yield from class_names(path, value)
    elif inspect.isroutine(value):
        yield from signature_names(path, value)
    elif isinstance(value, tuple | frozenset | Mapping):
        yield from (f"{path} holds {item!r}" for item in value if isinstance(item, PLAIN))


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("zole")


def class_names(path, cls):
    if issubclass(cls, Exception):
        yield from (f"{path} is a {base.__name__}" for base in cls.__mro__[1:])
    if inspect.isfunction(cls.__init__) or inspect.isfunction(cls.__new__):
        yield from signature_names(path, cls)
    names = {name for base in cls.__mro__ if is_ours(base) for name in vars(base)}
    for name in names:
        if not name.startswith("_"):
            yield f"{path}.{name}"
            if inspect.isroutine(member := getattr(cls, name)) and callable(member):
                yield from signature_names(f"{path}.{name}", member)


def signature_names(path, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        name, kind = parameter.name, parameter.kind
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{path} takes {'*' if kind is parameter.VAR_POSITIONAL else '**'}"
            continue
        if kind is not parameter.KEYWORD_ONLY:
            yield f"{path} takes {name} at {position}"
        if kind is not parameter.POSITIONAL_ONLY:
            yield f"{path} takes {name}="
        if parameter.default is parameter.empty:
            yield f"{path} requires {name}"
        elif isinstance(parameter.default, PLAIN):
            yield f"{path} takes {name}={parameter.default!r}"


def main():
    root = root_command()
    context = click.Context(root, info_name="zole", **root.context_settings)
    names = set(command_names(root, context))
    for package in (zole, zole_bots):
        for name in package.__all__:
            names.update(python_names(f"{package.__name__}.{name}", getattr(package, name)))
    print(*sorted(names), sep="\n")


if __name__ == "__main__":
    main()
