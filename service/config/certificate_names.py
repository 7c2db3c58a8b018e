"""The names and addresses in a certificate, and the limits that hold the venue's authority to them.

A *host* is a name or an address, as text. The limits are X.509 name constraints, which every tablet enforces itself.
"""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from cryptography import x509

from hardware.camera.this_machine import own_addresses
from service.basics.errors import BadInput
from service.config.certificate_files import extension_of

_HOST_NAME = re.compile(r"(\*\.)?([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)*[a-z]([a-z0-9-]*[a-z0-9])?")
_NO_NAME = "invalid"  # reserved by RFC 2606, so no site has it


def plain_host(typed: str) -> str:
    """Gives a host in the one spelling that a certificate uses. Raises BadInput."""
    with suppress(ValueError):
        address = ip_address(typed.strip("[]"))
        if address.is_unspecified:
            raise BadInput(f"{typed} is not an address that a tablet can open. Give the server's own.")
        return str(address)
    name = typed.lower().rstrip(".")
    if not _HOST_NAME.fullmatch(name):
        raise BadInput(f"{typed!r} is not a host's name or address. Leave out any https:// and port.")
    return name


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def hosts_of_this_machine(listen_host: str) -> list[str]:
    """Gives all that a tablet may call this machine, as far as the machine itself knows."""
    name = socket.gethostname()
    short_name = name.partition(".")[0]
    candidates = [listen_host, name, short_name, f"{short_name}.local", socket.getfqdn(), "localhost"]
    candidates += [str(address) for address in own_addresses() if not address.is_link_local]
    hosts = []
    for candidate in candidates:
        with suppress(BadInput):
            hosts.append(plain_host(candidate))
    return list(dict.fromkeys(hosts))


def hosts_in(certificate: x509.Certificate) -> list[str]:
    names = extension_of(certificate, x509.SubjectAlternativeName) or ()
    return [str(name.value) for name in names]


def alternative_names(hosts: Sequence[str]) -> x509.SubjectAlternativeName:
    names = [x509.IPAddress(ip_address(host)) if is_address(host) else x509.DNSName(host) for host in hosts]
    return x509.SubjectAlternativeName(names)


def limits_for(hosts: Sequence[str]) -> x509.NameConstraints:
    """Permits only these hosts. X.509 leaves a kind free unless it is mentioned, so both kinds always are."""
    names = [host.removeprefix("*.") for host in hosts if not is_address(host)]
    addresses = [host for host in hosts if is_address(host)]
    permitted: list[x509.GeneralName] = [x509.DNSName(name) for name in names or [_NO_NAME]]
    permitted += [x509.IPAddress(ip_network(address)) for address in addresses]
    if addresses:
        return x509.NameConstraints(permitted, excluded_subtrees=None)
    every_address = [x509.IPAddress(IPv4Network("0.0.0.0/0")), x509.IPAddress(IPv6Network("::/0"))]
    return x509.NameConstraints(permitted, excluded_subtrees=every_address)


def permitted_hosts(authority: x509.Certificate) -> list[str] | None:
    """Gives the hosts that `limits_for` was given, or None for an authority with no limits, as 0.3 and earlier made."""
    limits = extension_of(authority, x509.NameConstraints)
    if limits is None:
        return None
    hosts = []
    for subtree in limits.permitted_subtrees or ():
        if isinstance(subtree.value, IPv4Network | IPv6Network):
            hosts.append(str(subtree.value.network_address))
        elif subtree.value != _NO_NAME:
            hosts.append(subtree.value)
    return hosts


def hosts_beyond(authority: x509.Certificate, hosts: Sequence[str]) -> list[str]:
    """Gives the hosts that this authority may not sign for. A permitted name includes all the names under it."""
    permitted = permitted_hosts(authority)
    if permitted is None:
        return []
    endings = tuple(f".{name}" for name in permitted if not is_address(name))
    return [host for host in hosts if host not in permitted and not host.endswith(endings)]
