"""Keeps a stranger's links away from this machine and its network."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from yarl import URL

_NAT64 = ip_network("64:ff9b::/96")


class PrivateAddressError(Exception):
    """Not an OSError, so that the HTTP client gives up instead of trying the host's other addresses."""


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These forms lead to an IPv4 address, which may be a private one.
        if inner := IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Sees the very address that is about to be dialled, so no spelling or change of DNS gets round it."""
    family, kind, protocol, _, address = address_info
    if not is_public(address[0]):
        raise PrivateAddressError(address[0])
    return socket.socket(family, kind, protocol)


def is_allowed(url: URL, allowed_hosts: Iterable[str]) -> bool:
    return any(host.lower() in (url.host, f"{url.host_subcomponent}:{url.port}") for host in allowed_hosts)
