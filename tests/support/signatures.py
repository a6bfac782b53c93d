"""The schemas in the notation of docs/protocol.md."""

import dataclasses
import json
import re
import types
import typing

from maumau_protocol import Rules, events, replies, requests, views
from maumau_protocol.cards import ALL_CARDS, RANKS, SUITS
from maumau_protocol.rules.card_table import CardRule


def _type(kind):
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Annotated:
        return {ALL_CARDS: "card", SUITS: "suit", RANKS: "rank"}[args[1]]
    if origin is typing.Literal:
        return "str"
    if origin is tuple:
        return f"[{_type(args[0])}]"
    if origin in (typing.Union, types.UnionType):
        kinds = [arg for arg in args if arg is not types.NoneType]
        return "event" if len(kinds) > 2 else " or ".join(map(_type, kinds))
    return getattr(kind, "tag", "number" if kind is float else kind.__name__)


def _default(value):
    if value is dataclasses.MISSING:
        return ""
    if value is None:
        return " = nil"
    return " = {}" if value == Rules() else f" = {json.dumps(value)}"


def signatures():
    """Each schema's name and its fields, such as "call: bool = false"."""
    held = [x for m in (requests, replies, events, views) for x in vars(m).values()]
    found = {}
    for kind in (
        x for x in (Rules, CardRule, *held) if isinstance(x, type) and dataclasses.is_dataclass(x)
    ):
        hints = typing.get_type_hints(kind, include_extras=True)
        found[_type(kind)] = [
            f"{field.name}: {_type(hints[field.name])}{_default(field.default)}"
            for field in dataclasses.fields(kind)
        ]
    return found


def signatures_in(text):
    written = re.findall(r"(?:^|`)(\w+)\(([^()]*)\)(?:$|`)", text, re.M)
    return {name: re.split(r",\s+", fields) if fields else [] for name, fields in written}
