"""Server addresses, as people type them."""

import ipaddress
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from ..text import visible

DEFAULT_PORT = 6286

# What an East Asian keyboard types for ASCII: its fullwidth forms, and two full stops.
_NARROW = {0xFF01 + n: 0x21 + n for n in range(94)} | dict.fromkeys([0x3002, 0xFF61], ord("."))
_AROUND = " \"'`<>“”„‘’"


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> Self:
        """Takes a name, IPv4 or IPv6, with or without a port, also as a URL or a whole command.

        Raises ValueError("bad_port") or ValueError("bad_host").
        """
        text = visible(text).translate(_NARROW).strip(_AROUND)
        text = text.removeprefix("maumau-client ").strip(_AROUND)
        # Any script's digits become ASCII.
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
        if "://" in text:
            text = text.replace("%25", "%")  # How a URL writes the zone of an IPv6 address.
        text = re.sub(r"^\w+://|/.*$", "", text)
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

    @classmethod
    def parse_all(cls, texts: Iterable[str]) -> list[Self]:
        """Parse the texts, leaving out duplicates and those that are not addresses."""
        found = []
        for text in texts:
            with suppress(ValueError):
                found.append(cls.parse(text))
        return list(dict.fromkeys(found))

    @property
    def with_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def for_shell(self) -> str:
        """The address as a shell argument. IPv6 is quoted, or zsh would expand the brackets."""
        return f'"{self}"' if ":" in self.host else str(self)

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


def is_link_local(ip: str) -> bool:
    """Whether it is a link-local IPv6 address, which needs a zone that differs by computer."""
    return ":" in ip and ipaddress.ip_address(ip).is_link_local
