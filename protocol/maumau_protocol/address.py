"""Server addresses, as people type them."""

import ipaddress
import re
from typing import NamedTuple, Self

DEFAULT_PORT = 6286


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> Self:
        """Takes a name, IPv4 or IPv6, with or without a port, also pasted as a URL.

        Raises ValueError("bad_port") or ValueError("bad_host").
        """
        text = re.sub(r"^\w+://|/.*$", "", text.strip())
        port: str | None
        if bracketed := re.fullmatch(r"\[(.*)\](?::(.*))?", text):
            host, port = bracketed.groups()
        elif text.count(":") == 1:
            host, port = text.split(":")
        else:
            host, port = text, None
        if not _is_host(host):
            raise ValueError("bad_host")
        if port is None:
            return cls(host)
        if not re.fullmatch(r"[0-9]{1,5}", port) or not 0 < int(port) < 2**16:
            raise ValueError("bad_port")
        return cls(host, int(port))

    @property
    def with_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else self.with_port


def _is_host(host: str) -> bool:
    try:
        # Digits and dots are never a name: the resolver would read 192.168.1 as 192.168.0.1.
        if ":" in host or re.fullmatch(r"[0-9.]*", host):
            ipaddress.ip_address(host)
            return host.isprintable()
        host.encode("idna")
    except ValueError:
        return False
    return re.fullmatch(r"[\w.-]+", host) is not None


def is_loopback(ip: str) -> bool:
    return ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback
