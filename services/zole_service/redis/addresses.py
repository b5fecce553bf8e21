"""Redis URLs. No message here repeats any part of one, since a typo can put a password anywhere."""

from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from zole_service.problems import StartupError

_Kind = Literal["server", "cluster", "sentinel"]
_KINDS: dict[str, _Kind] = {
    "unix": "server",
    "redis": "server",
    "rediss": "server",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
}
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname")
_ESCAPE = "In a password, write / ? # @ [ ] as %2F %3F %23 %40 %5B %5D."


class Address(NamedTuple):
    """A parsed Redis URL.

    `login`, `sentinel_login` and `tls` are redis-py's keyword arguments.
    """

    kind: _Kind
    hosts: list[tuple[str, int]]
    path: str  # Of a Unix socket, or the name that Sentinel knows the primary by.
    db: int
    login: dict[str, str]
    sentinel_login: dict[str, str]
    tls: dict[str, Any] | None

    def __repr__(self) -> str:
        return f"Address({self.kind})"


class _MalformedError(Exception):
    pass


def parse_address(url: str, flag: str) -> Address:
    try:
        return _parse(urlsplit(url.strip()))
    except _MalformedError as error:
        reason = str(error)
    except ValueError:
        reason = f"a host, a port or the database's number cannot be read. {_ESCAPE}"
    raise StartupError(f"{flag} is not a Redis URL: {reason}")


def _parse(url: SplitResult) -> Address:
    if (kind := _KINDS.get(url.scheme)) is None:
        raise _MalformedError(f"it must start with one of {', '.join(f'{s}://' for s in _KINDS)}.")
    local = url.scheme == "unix"
    if url.fragment or (not local and "@" in url.path + url.query):
        raise _MalformedError(f"there is an @ or a # after the host. {_ESCAPE}")
    secure = url.scheme.startswith("rediss")
    options = _options(url.query, kind, secure)

    name, db = "", url.path.strip("/")
    if local:
        name, db = url.path, ""
    elif kind == "sentinel":
        name, _, db = db.partition("/")
    if not name and (local or kind == "sentinel"):
        raise _MalformedError("it must end with the socket's path, or for Sentinel with /NAME.")
    number = int(options.get("db") or db or 0)
    if number and kind == "cluster":
        raise _MalformedError("a cluster has only database 0.")

    userinfo, _, hosts = url.netloc.rpartition("@")
    username, _, password = map(unquote, userinfo.partition(":"))
    login = {"username": username, "password": password} | options
    return Address(
        kind,
        [] if local else _hosts(hosts, kind),
        unquote(name),
        number,
        _login(login, ""),
        _login(login, "sentinel_"),
        _tls(options) if secure else None,
    )


def _tls(options: dict[str, str]) -> dict[str, Any]:
    tls: dict[str, Any] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    if checks := tls.get("ssl_check_hostname"):
        if checks.lower() not in ("true", "false"):
            raise _MalformedError("its ssl_check_hostname must be true or false.")
        tls["ssl_check_hostname"] = checks.lower() == "true"
    return tls


def _options(query: str, kind: _Kind, secure: bool) -> dict[str, str]:
    allowed = ["db", "username", "password", *(_TLS_OPTIONS if secure else ())]
    if kind == "sentinel":
        allowed += ["sentinel_username", "sentinel_password"]
    options = dict(parse_qsl(query))
    if not options.keys() <= set(allowed):
        raise _MalformedError(f"its kind takes only these options: {', '.join(allowed)}.")
    for name in _TLS_FILES:
        if name in options and not Path(options[name]).is_file():
            raise _MalformedError(f"the file that its {name} names is not there.")
    if options.get("ssl_cert_reqs", "none") not in ("none", "optional", "required"):
        raise _MalformedError("its ssl_cert_reqs must be none, optional or required.")
    return options


def _hosts(text: str, kind: _Kind) -> list[tuple[str, int]]:
    default_port = 26379 if kind == "sentinel" else 6379
    parts = [urlsplit(f"//{host}") for host in text.split(",")]
    if len(parts) > 1 and kind == "server":
        raise _MalformedError("several hosts need redis+cluster:// or redis+sentinel://.")
    return [(part.hostname or "localhost", part.port or default_port) for part in parts]


def _login(given: dict[str, str], prefix: str) -> dict[str, str]:
    return {
        name: given[prefix + name] for name in ("username", "password") if given.get(prefix + name)
    }
