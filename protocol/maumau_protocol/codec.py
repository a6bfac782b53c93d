"""One strict codec between the schemas and msgpack.

Encoding leaves out fields that hold their default. Decoding checks every value against its
annotation, scrubs every string, and skips unknown fields and unknown kinds so that later
releases can add them. Errors never quote the input, which may be hostile or too deep to print.
"""

import math
import threading
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NoReturn,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import msgpack

from .text import scrub

T = TypeVar("T")
Reader = Callable[[Any], Any]

MAX_NUMBER = 2**53


class ProtocolError(Exception):
    """The peer, or a file, holds something that the schemas do not allow."""


@dataclass(frozen=True)
class Limits:
    """The largest frame, in bytes, and the most items in one array or map."""

    frame: int
    items: int


GREETING_LIMITS = Limits(frame=4096, items=64)
REQUEST_LIMITS = Limits(frame=64 * 2**10, items=128)  # Room for the largest card table.
REPLY_LIMITS = Limits(frame=16 * 2**20, items=2**16)


def to_plain(value: Any) -> dict[str, Any]:
    """The top level of a schema value as a dict."""
    return dict(value._plain)


@cache
def _defaults(kind: Any) -> tuple[tuple[str, object], ...]:
    return tuple((field.name, field.default) for field in fields(kind))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.pack: Callable[[object], bytes] = msgpack.Packer(default=attrgetter("_plain")).pack


_packer = _PerThread()


def pack(value: object) -> bytes:
    return _packer.pack(value)


def unpack(body: bytes, limits: Limits = REPLY_LIMITS) -> dict[str, Any]:
    """One msgpack map, not yet checked against a schema."""
    # Without these caps a few nested array headers make msgpack allocate megabytes.
    items = min(limits.items, len(body))  # msgpack holds strings to that length by itself.
    try:
        plain = msgpack.unpackb(
            body,
            max_array_len=items,
            max_map_len=items,
            max_ext_len=0,
            ext_hook=_no_extensions,
        )
    except (ValueError, TypeError, RecursionError, msgpack.UnpackException):
        raise ProtocolError("the frame is not one msgpack value within the limits") from None
    if type(plain) is not dict:
        raise ProtocolError("the frame is not a map")
    return plain


def _no_extensions(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension type")


def read(kind: type[T], plain: object) -> T:
    """Check plain values against a schema and build it."""
    value: T = reader_for(cast(Any, kind))(plain)
    return value


@cache
def reader_for(kind: Any) -> Reader:
    """Build the function that checks plain values against a type and converts them.

    The reader for a union of tagged schemas returns None for a tag that it does not know.
    """
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _one_of(args[1])
    if origin is Literal:  # A code. A newer peer may send one that we do not know.
        return _read_str
    if origin is tuple:
        return _read_texts if args[0] is str else _array_of(reader_for(args[0]))
    if origin in (Union, UnionType):
        return _union_of(args)
    if is_dataclass(kind):
        return _map_of(kind)
    if kind not in _SCALARS:
        raise TypeError(f"the codec cannot read a field of type {kind}")
    return _SCALARS[kind]


def _read_bool(value: object) -> bool:
    if type(value) is not bool:
        raise ProtocolError("expected true or false")
    return value


def _read_int(value: object) -> int:
    if type(value) is not int or not 0 <= value <= MAX_NUMBER:
        raise ProtocolError("expected a whole number, 0 or more")
    return value


def _read_float(value: object) -> float:
    if type(value) is float and math.isfinite(value) and 0 <= value <= MAX_NUMBER:
        return value
    return _read_int(value)


def _read_str(value: object) -> str:
    if type(value) is not str:
        raise ProtocolError("expected text")
    return scrub(value)


_SCALARS: dict[type, Reader] = {
    bool: _read_bool,
    int: _read_int,
    float: _read_float,
    str: _read_str,
}


def _one_of(choices: tuple[str, ...]) -> Reader:
    known = {choice: choice for choice in choices}
    expected = f"expected a value such as {choices[0]} or {choices[-1]}"

    def read_choice(value: object) -> str:
        if type(value) is not str or value not in known:
            raise ProtocolError(expected)
        return known[value]

    return read_choice


def _array_of(read_item: Reader) -> Reader:
    def read_array(value: object) -> tuple[object, ...]:
        if type(value) is not list:
            raise ProtocolError("expected a list")
        return tuple([item for item in map(read_item, value) if item is not None])

    return read_array


def _read_texts(value: object) -> object:
    """Read a list of strings. A card table may hold thousands, so try one check for all first."""
    if type(value) is list and set(map(type, value)) == {str}:
        joined = "".join(value)
        if joined.isascii() and joined.isprintable():
            return tuple(value)
    return _array_of(_read_str)(value)


def _union_of(kinds: tuple[Any, ...]) -> Reader:
    if NoneType in kinds:
        (kind,) = (kind for kind in kinds if kind is not NoneType)
        read_value = reader_for(kind)
        return lambda value: None if value is None else read_value(value)
    if set(kinds) == {int, str}:
        return lambda value: _read_str(value) if type(value) is str else _read_int(value)
    by_tag = {kind.tag: kind for kind in kinds}

    def read_tagged(value: object) -> object:
        if type(value) is not dict or type(value.get("type")) is not str:
            raise ProtocolError("expected a map with a type")
        kind = by_tag.get(value["type"])
        return None if kind is None else reader_for(kind)(value)

    return read_tagged


def _map_of(kind: Any) -> Reader:
    hints = get_type_hints(kind, include_extras=True)
    plan = [(name, reader_for(hints[name]), default) for name, default in _defaults(kind)]

    def read_map(value: object) -> object:
        if type(value) is not dict:
            raise ProtocolError("expected a map")
        values = []
        for name, read_field, default in plan:
            if name in value:
                try:
                    values.append(read_field(value[name]))
                except ProtocolError as error:
                    raise ProtocolError(f"{name}: {error}") from None
            elif default is MISSING:
                raise ProtocolError(f"{name}: missing")
            else:
                values.append(default)
        return kind(*values)

    return read_map
