"""The address that a request is counted against."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address


def client_address(peer: str, forwarded_for: str, trusted_proxies: int) -> str:
    """What the outermost trusted proxy saw. Whatever stands left of that, the client wrote."""
    if trusted_proxies:
        hops = forwarded_for.rsplit(",", trusted_proxies)
        if len(hops) >= trusted_proxies and (seen := _network(hops[-trusted_proxies].strip()[:64])):
            return seen
    return _network(peer) or "unknown"


@lru_cache(maxsize=10_000)
def _network(text: str) -> str | None:
    """An IPv4 address, or an IPv6 /64, since one subscriber holds all of that."""
    # Some proxies add the client's port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
