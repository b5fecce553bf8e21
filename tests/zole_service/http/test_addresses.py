import pytest

from zole_service.http.addresses import client_address

PEER = "192.0.2.1"


@pytest.mark.parametrize(
    ("proxies", "forwarded_for", "counted"),
    [
        (0, "203.0.113.7", PEER),
        (1, "", PEER),
        (1, "203.0.113.7", "203.0.113.7"),
        (1, "198.51.100.1, 198.51.100.2,203.0.113.7", "203.0.113.7"),
        (2, "198.51.100.1, 203.0.113.7, 192.0.2.2", "203.0.113.7"),
        (2, "198.51.100.1", PEER),
        (1, "198.51.100.1, unknown", PEER),
        (1, "203.0.113.7:50123", "203.0.113.7"),
        (1, "::ffff:203.0.113.7", "203.0.113.7"),
        (1, "2001:db8:0:1::7", "2001:db8:0:1::/64"),
        (1, "[2001:DB8:0:1:aaaa::8]:50123", "2001:db8:0:1::/64"),
    ],
)
def test_only_what_a_trusted_proxy_saw_is_counted(proxies, forwarded_for, counted):
    assert client_address(PEER, forwarded_for, proxies) == counted
