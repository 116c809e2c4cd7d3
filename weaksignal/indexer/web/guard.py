"""Keep the crawler away from the analyst's own network."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable
from typing import Any

from yarl import URL

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PRIVATE_DOMAINS = {
    "localhost",
    "local",
    "localdomain",
    "internal",
    "intranet",
    "lan",
    "corp",
    "home",
    "arpa",
}


class PrivateAddress(OSError):
    """The address is private, loopback or link-local, and the analyst did not list its host."""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.split("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Sees the very address about to be connected to, so no second DNS answer can slip past."""
    family, kind, protocol, _, address = address_info
    if not is_public(address[0]):
        raise PrivateAddress
    return socket.socket(family, kind, protocol)


async def check_behind_proxy(url: URL) -> None:
    """The proxy makes the connection, so the target is looked up here to be checked."""
    host = (url.raw_host or "").rstrip(".")
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, url.port)
    except socket.gaierror:
        # Often only the proxy can resolve outside names. Inside names show by their form.
        _, dot, ending = host.rpartition(".")
        if not dot or ending in _PRIVATE_DOMAINS or not ending[:1].isalpha():
            raise PrivateAddress from None
        return
    if not all(is_public(str(address[4][0])) for address in found):
        raise PrivateAddress


class Listed:
    """The hosts that the analyst named. A URL names one port only; a bare host, all of them."""

    def __init__(self, urls: Iterable[str], hosts: Iterable[str]) -> None:
        self._hosts = {host.lower() for host in hosts}
        self._services = {_service(URL(url)) for url in urls}

    def __contains__(self, url: URL) -> bool:
        names = {url.host, f"{url.host}:{url.port}"}
        return _service(url) in self._services or not names.isdisjoint(self._hosts)


def _service(url: URL) -> tuple[str | None, int | None]:
    return url.host, None if url.port in (80, 443) else url.port
