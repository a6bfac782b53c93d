"""Valid messages of every kind, and ways to spoil them."""

import dataclasses
import types
import typing

import msgpack

from maumau_protocol.codec import pack, unpack

_ODD = [None, True, -1, 0, 1, 7, 2**53, 2**64 - 1, 1.5, float("nan"), "", "7H", "\x1b[2J", b"x"]
_ODD += ["x" * 300, [], [[]], [0] * 70, {}, {"type": "played"}, msgpack.ExtType(1, b"x")]


def example(kind, rng):
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Annotated:
        return rng.choice(args[1])
    if origin is typing.Literal:  # A newer peer may send a code that is not listed.
        return rng.choice([*args, "newer"])
    if origin is tuple:
        return tuple(example(args[0], rng) for _ in range(rng.randrange(4)))
    if origin in (typing.Union, types.UnionType):
        return example(rng.choice(args), rng)
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind, include_extras=True)
        return kind(
            **{
                field.name: example(hints[field.name], rng)
                for field in dataclasses.fields(kind)
                if field.default is dataclasses.MISSING or rng.random() < 0.6
            }
        )
    scalars = {bool: [True, False], int: [0, 1, 2, 300], float: [0, 2.5], str: ["Ann", "小龙", ""]}
    return None if kind is types.NoneType else rng.choice(scalars[kind])


def spoil_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        nested = bytes([rng.choice([0x91, 0x81, 0xDC, 0xDD, 0xDF, 0x5B])]) * rng.choice([2, 1100])
        piece = rng.choice([b"", rng.randbytes(1), rng.randbytes(4), nested, data[at : at + 9]])
        data[at : at + rng.choice([0, 1, 1, 3, len(data)])] = piece
    return bytes(data)


def spoil_value(plain, rng, odd=_ODD):
    """The same structure, with one value somewhere in it replaced or left out."""
    if not isinstance(plain, dict | list) or not plain or rng.random() < 0.1:
        return rng.choice(odd)
    copy = plain.copy()
    key = rng.choice(list(plain) if isinstance(plain, dict) else range(len(plain)))
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = spoil_value(plain[key], rng, odd)
    return copy


def spoil(message, rng):
    """A frame body."""
    if rng.random() < 0.5:
        return spoil_bytes(pack(message), rng)
    return msgpack.packb(spoil_value(unpack(pack(message)), rng))
