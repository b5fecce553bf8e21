import pytest

from tests.support.service import open_service
from zole_service.app import Settings
from zole_service.problems import StartupError
from zole_service.redis.addresses import parse_address


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("redis://", {"kind": "server", "hosts": [("localhost", 6379)], "db": 0, "tls": None}),
        ("redis://u:p%2Fq@[::1]:7/3", {"hosts": [("::1", 7)], "db": 3}),
        ("redis://u:p%2Fq@h", {"login": {"username": "u", "password": "p/q"}}),
        ("unix://:p@/run/a%20b.sock?db=2", {"hosts": [], "path": "/run/a b.sock", "db": 2}),
        ("rediss://h?ssl_cert_reqs=none", {"tls": {"ssl_cert_reqs": "none"}}),
        (
            "rediss+cluster://a:1,b",
            {"kind": "cluster", "hosts": [("a", 1), ("b", 6379)], "tls": {}},
        ),
        (
            "redis+sentinel://:p@a,b:2/main/4?sentinel_password=s",
            {
                "hosts": [("a", 26379), ("b", 2)],
                "path": "main",
                "db": 4,
                "login": {"password": "p"},
                "sentinel_login": {"password": "s"},
            },
        ),
    ],
)
def test_a_url_names_the_kind_of_store_and_how_to_reach_it(url, expected):
    address = parse_address(url, "--redis-url")._asdict()
    assert {name: address[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2@localhost", "must start with"),
        ("redis://:hunter2/x@localhost", "%2F"),
        ("redis://:hunter2#x@localhost", "%23"),
        ("redis://:hunter2?x@localhost", "%3F"),
        ("redis://:[hunter2]@localhost", "%5B"),
        ("redis://localhost:hunter2", "port"),
        ("redis://localhost/hunter2", "number"),
        ("redis://localhost?hunter2=1", "only these options"),
        ("redis://:hunter2@localhost?ssl_ca_certs=ca.pem", "only these options"),
        ("redis://:hunter2@localhost:1,localhost:2", "several hosts"),
        ("redis+cluster://:hunter2@localhost/1", "database 0"),
        ("redis+sentinel://:hunter2@localhost", "/NAME"),
    ],
)
def test_a_malformed_url_is_explained_without_being_quoted(url, cause):
    with pytest.raises(StartupError, match=cause) as raised:
        parse_address(url, "--redis-url")
    assert "hunter2" not in str(raised.value)
    assert raised.value.__context__ is None


@pytest.mark.real_redis
def test_a_missing_certificate_file_is_named(redis_server, tmp_path):
    url = f"rediss://127.0.0.1:{redis_server.port}?ssl_ca_certs={tmp_path}/none.pem"
    with pytest.raises(StartupError, match="ssl_ca_certs"):
        open_service(Settings(redis_url=url, data_dir=tmp_path))
