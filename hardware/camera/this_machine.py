"""Tells this machine's addresses from another's. Only what stays on this machine may travel unencrypted."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

IpAddress = IPv4Address | IPv6Address


def own_addresses() -> list[IpAddress]:
    """The addresses of every network interface, loopback included."""
    addresses = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            text = each.ip if isinstance(each.ip, str) else each.ip[0]  # an IPv6 address comes with its scope
            addresses.append(ip_address(text))
    return addresses


def is_this_machine(host: str) -> bool:
    """Whether every address that a name or address stands for is this machine's. An unknown name is not."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False
    addresses = [ip_address(socket_address[0]) for *_, socket_address in found]
    return all(address.is_loopback or address.is_unspecified or address in own_addresses() for address in addresses)
