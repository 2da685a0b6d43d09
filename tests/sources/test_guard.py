"""The address check as a pure function: nothing here connects anywhere."""

import pytest
from hopperd.topics.feeds.guard import is_allowed, is_public
from yarl import URL


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.8.8.8", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1"),
        *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:c0a8:101::1", "ff02::1"),
    ],
)
def test_private_and_local_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::93.184.215.14"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("http://WIRE.example/a", True),
        ("http://desk.example:8080/a", True),
        ("http://desk.example/a", False),
        ("http://wire.example.other.example/", False),
        ("http://wire.example@other.example/", False),
    ],
)
def test_allowing_a_host_allows_no_other(url, allowed):
    assert is_allowed(URL(url), ["Wire.example", "desk.example:8080"]) == allowed
