"""A grid of character cells. Whatever is put on it is shown as it is, never read as markup."""

import copy
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from prompt_toolkit.utils import get_cwidth

Action = Callable[[], object]
Span = tuple[str, str]  # A style from `style.py`, and text.

_ASCII = str.maketrans("─│┌┐└┘═║╔╗╚╝░●○▶▲▼←→↑↓‹›·…✓█", "-|++++=#####:*o*^v<>^v<>-~*#")


@lru_cache(maxsize=2048)
def _cells(text: str) -> tuple[str, ...]:
    """A wide character is followed by an empty cell, and an accent joins its letter."""
    cells: list[str] = []
    for char in text:
        if width := get_cwidth(char):
            cells += [char, ""][:width]
        elif cells:
            cells[-1 if cells[-1] else -2] += char
    return tuple(cells)


def width_of(text: str) -> int:
    return len(_cells(text))


def clip(text: str, width: int) -> str:
    if width_of(text) <= max(0, width):
        return text
    cells, end = _cells(text), max(0, width - 1)
    return "".join(cells[: end if cells[end] else end - 1]) + "…" * (width > 0)


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """`indent` goes before every line but the first."""
    width, lines, line = max(width, len(indent) + 3), [], ""
    for word in text.split(" "):
        joined = f"{line} {word}" if line else word
        if line and width_of(joined) > width:
            lines.append(line)
            joined = indent + word
        while width_of(joined) > width:
            head = clip(joined, width)[:-1]
            lines.append(head)
            joined = indent + joined[len(head) :]
        line = joined
    return [*lines, line]


@lru_cache(maxsize=512)
def _in_ascii(cell: str) -> str:
    letter = unicodedata.normalize("NFKD", cell.translate(_ASCII))[:1]
    return letter if letter and letter.isascii() else "?"


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._left = self._top = 0
        self._chars = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]
        self._targets: list[tuple[range, range, Action | None]] = []

    def area(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        """A part of this canvas with coordinates of its own. It reaches the edges by default."""
        x, y, part = max(0, x), max(0, y), copy.copy(self)
        part._left, part._top = self._left + x, self._top + y
        part.width = max(0, min(self.width - x, self.width if width is None else width))
        part.height = max(0, min(self.height - y, self.height if height is None else height))
        return part

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Returns where the text ends. What does not fit is cut off."""
        if not (0 <= y < self.height and 0 <= x < self.width and text):
            return x + width_of(text)
        cells = _cells(clip(text, self.width - x))
        chars, start = self._chars[self._top + y], self._left + x
        end = start + len(cells)
        # Half of a wide character cannot stay.
        if not chars[start]:
            chars[start - 1] = " "
        if end < len(chars) and not chars[end]:
            chars[end] = " "
        chars[start:end] = cells
        self._styles[self._top + y][start:end] = [style] * len(cells)
        return x + width_of(text)

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        start = x
        for style, text in spans:
            if start < self.width <= x and text.strip():  # A cut between spans must show too.
                self.put(self.width - 1, y, "…", style)
            x = self.put(x, y, text, style)
        return x

    def right(self, end: int, y: int, text: str, style: str = "") -> int:
        """Returns where the text begins."""
        self.put(start := max(0, end - width_of(text)), y, text, style)
        return start

    def centre(self, y: int, text: str, style: str = "") -> None:
        self.put(max(0, (self.width - width_of(text)) // 2), y, text, style)

    def paragraph(self, y: int, text: str, style: str = "") -> int:
        """Returns the next free row."""
        for line in wrap(text, self.width):
            self.put(0, y, line, style)
            y += 1
        return y

    def box(self, title: str = "", style: str = "") -> "Canvas":
        """Clear this canvas, draw a frame around it, and return the inside."""
        inner = max(0, self.width - 2)
        for y in range(self.height):
            edge = "┌─┐" if y == 0 else "└─┘" if y == self.height - 1 else "│ │"
            self.put(0, y, edge[0] + edge[1] * inner + edge[2], style)
            if edge[1] == " ":
                self.put(1, y, " " * inner)
        if title:
            self.put(1, 0, f" {clip(title, inner - 2)} ", "strong")
        return self.area(2, 1, self.width - 4, self.height - 2)

    def on_click(self, x: int, y: int, width: int, height: int, action: Action | None) -> None:
        """Later targets lie on top. One without an action shields those beneath."""
        x, y = self._left + x, self._top + y
        self._targets.append((range(x, x + width), range(y, y + height), action))

    def clicked(self, x: int, y: int) -> Action | None:
        return next((act for xs, ys, act in reversed(self._targets) if x in xs and y in ys), None)

    def rows(self, ascii: bool = False) -> Iterator[list[Span]]:
        for chars, styles in zip(self._chars, self._styles, strict=True):
            cells, row, start = list(map(_in_ascii, chars)) if ascii else chars, [], 0
            for style, run in groupby(styles):
                end = start + len(list(run))
                row.append((style, "".join(cells[start:end])))
                start = end
            yield row
