"""A frame is a 4-byte big-endian length and one msgpack map."""

from collections.abc import Iterator

from .codec import Limits, ProtocolError, pack, to_plain
from .schema import Tagged

_HEADER = 4
_ARRAY_16 = b"\xdc"


class FrameTooLarge(ProtocolError):
    pass


def frame(message: Tagged) -> bytes:
    return _with_length(pack(message))


def frame_with_list(message: Tagged, field: str, packed_items: list[bytes]) -> bytes:
    """Frame the message with `field` set to a list of items that are already packed."""
    others = to_plain(message)
    others.pop(field, None)
    items = b"".join([_ARRAY_16, len(packed_items).to_bytes(2), *packed_items])
    return SharedFrame(others, pack(field)).including(items)


def _with_length(body: bytes) -> bytes:
    return len(body).to_bytes(_HEADER, "big") + body


class SharedFrame:
    """A message encoded once, to which each recipient's own value of one field is added."""

    __slots__ = ("_body", "_start")

    def __init__(self, message: object, packed_field: bytes) -> None:
        self._body = body = pack(message)
        # A msgpack map of up to 15 entries has its size in its first byte, so adding 1 to that byte
        # makes room for the extra field.
        self._start = b"%c%b%b" % (body[0] + 1, body[1:], packed_field)

    def public(self) -> bytes:
        return _with_length(self._body)

    def including(self, packed_value: bytes) -> bytes:
        return _with_length(self._start + packed_value)


class Splitter:
    """Cuts a byte stream into frame bodies, however it arrives."""

    __slots__ = ("_pending", "limits")

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._pending = bytearray()

    def feed(self, data: bytes | memoryview) -> Iterator[bytes]:
        """Yields the complete bodies, and raises on reaching a header that is too large."""
        self._pending += data
        return self._bodies()

    def _bodies(self) -> Iterator[bytes]:
        pending = self._pending
        while len(pending) >= _HEADER:
            size = int.from_bytes(pending[:_HEADER], "big")
            if size > self.limits.frame:
                raise FrameTooLarge(f"a frame may hold {self.limits.frame} bytes")
            end = _HEADER + size
            if len(pending) < end:
                return
            body = bytes(pending[_HEADER:end])
            del pending[:end]
            yield body
