"""The Mau-Mau wire protocol, and a link that speaks it.

Public, and kept from release to release: the names in `__all__`, and the schemas in the four
modules among them. Every other module serves our own two programs and may change.
"""

from . import events, replies, requests, rules, views
from .cards import SUITS, rank_of, suit_of
from .link import Link, Offline
from .link.address import Address
from .link.channel import LinkError
from .link.trust import Doubt, KnownServers
from .requests import VERSION
from .rules import Rules

__all__ = [
    "PRESETS",
    "SUITS",
    "VERSION",
    "Address",
    "Doubt",
    "KnownServers",
    "Link",
    "LinkError",
    "Offline",
    "Rules",
    "events",
    "rank_of",
    "replies",
    "requests",
    "suit_of",
    "views",
]

PRESETS: dict[str, Rules]


def __getattr__(name: str) -> dict[str, Rules]:
    """`PRESETS` is filled when first asked for, since that reads a file for most of them."""
    if name != "PRESETS":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = presets = dict(rules.PRESETS)
    return presets


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
