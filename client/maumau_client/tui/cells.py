"""Measuring, cutting and wrapping text, in the cells of a terminal."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from prompt_toolkit.utils import get_cwidth

T = TypeVar("T")
_AS_EMOJI = "\ufe0f"


def _width(char: str) -> int:
    """Terminals disagree. This is the most that one takes, so that none lacks the room."""
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else max(1, get_cwidth(char))


@lru_cache(maxsize=4096)
def cells_of(text: str) -> tuple[str, ...]:
    """A wide character is followed by an empty cell, and an accent joins its letter."""
    if text.isascii():
        return tuple(text)
    cells: list[str] = []
    for char in text:
        if width := _width(char):
            cells += [char, ""][:width]
        elif cells and not cells[-1]:
            cells[-2] += char
        elif cells:
            cells[-1] += char
            if char == _AS_EMOJI:
                cells.append("")
    return tuple(cells)


def width_of(text: str) -> int:
    return len(cells_of(text))


def clip(text: str, width: int) -> str:
    cells = cells_of(text)
    if len(cells) <= max(0, width):
        return text
    if width <= 0:
        return ""
    return "".join(cells[: width - 1 if cells[width - 1] else width - 2]) + "…"


def fill(text: str, width: int) -> str:
    """Exactly that wide."""
    text = clip(text, width)
    return text + " " * (width - width_of(text))


def flow(things: Iterable[T], width: int, room_for: Callable[[T], int]) -> list[list[T]]:
    """Rows with as many of the things as fit, and at least one."""
    rows: list[list[T]] = []
    for thing in things:
        if not rows or sum(map(room_for, [*rows[-1], thing])) > width:
            rows.append([])
        rows[-1].append(thing)
    return rows


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """`indent` goes before every line but the first."""
    if width_of(text) <= width and not text.startswith(" "):
        return [text]
    width, lines, line = max(width, len(indent) + 3), [], ""
    for word in text.split(" "):
        joined = f"{line} {word}" if line else word
        if line and width_of(joined) > width:
            lines.append(line)
            joined = indent + word
        while width_of(joined) > width:
            head = clip(joined, width)[:-1]
            lines.append(head)
            joined = indent + "".join(cells_of(joined)[width_of(head) :])
        line = joined
    return [*lines, line]
