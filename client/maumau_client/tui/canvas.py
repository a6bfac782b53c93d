"""A grid of character cells. Whatever is put on it is shown as it is, never read as markup."""

import math
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from .cells import cells_of, clip, width_of, wrap

Action = Callable[[], object]
Span = tuple[str, str]  # Names of styles, and text.
Line = list[Span]

_ASCII = str.maketrans(
    "─│┌┐└┘═║╔╗╚╝░▌●○►▲▼←→↑↓‹›·…√█☼♪■§Ω∞≈πΣΔ", "-|++++=#####:|*o*^v<>^v<>-~*#+/=$&%~!^?"
)


def span_width(spans: Iterable[Span]) -> int:
    return sum(width_of(text) for _, text in spans)


@lru_cache(maxsize=512)
def _in_ascii(cell: str) -> str:
    letter = unicodedata.normalize("NFKD", cell.translate(_ASCII))[:1]
    return letter if letter and letter.isascii() else "?"


@dataclass
class Asked:
    """What a drawing asks for. Drawing itself changes nothing but the canvas."""

    clicks: list[tuple[range, range, Action | None]] = field(default_factory=list)
    scroll: Callable[[int], object] | None = None
    page: int = 1  # The rows that `scroll` shows at once.
    redraw_in: float = math.inf
    when_shown: list[Action] = field(default_factory=list)


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._left = self._top = 0
        self._backdrop = ""
        self._chars = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]
        self.asked = Asked()

    def area(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        """A part of this canvas with coordinates of its own. It reaches the edges by default."""
        x, y, part = max(0, x), max(0, y), object.__new__(Canvas)
        vars(part).update(vars(self))  # It shares the cells and what is asked for.
        part._left, part._top = self._left + x, self._top + y
        part.width = max(0, min(self.width - x, self.width if width is None else width))
        part.height = max(0, min(self.height - y, self.height if height is None else height))
        return part

    def on(self, backdrop: str) -> "Canvas":
        """The same area, where each style comes after this one."""
        part = self.area(0, 0)
        part._backdrop = f"{backdrop} "
        return part

    def cover(self, backdrop: str) -> "Canvas":
        """Fills the area, and returns it for things that lie on that."""
        for y in range(self.height):
            self.put(0, y, " " * self.width, backdrop)
        return self.on(backdrop)

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Returns where the text ends. What does not fit is cut off."""
        cells = cells_of(text)
        after = x + len(cells)
        if not (0 <= y < self.height and 0 <= x < self.width and cells):
            return after
        if after > self.width:
            cells = cells_of(clip(text, self.width - x))
        chars, start = self._chars[self._top + y], self._left + x
        end = start + len(cells)
        # Half of a wide character cannot stay.
        if not chars[start]:
            chars[start - 1] = " "
        if end < len(chars) and not chars[end]:
            chars[end] = " "
        chars[start:end] = cells
        self._styles[self._top + y][start:end] = [self._backdrop + style] * len(cells)
        return after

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

    def centre_spans(self, y: int, spans: Line) -> None:
        self.spans(max(0, (self.width - span_width(spans)) // 2), y, spans)

    def centre_rows(self, top: int, rows: Iterable[str], style: str = "") -> None:
        for y, row in enumerate(rows, top):
            self.centre(y, row, style)

    def put_rows(self, x: int, top: int, rows: Iterable[str], style: str = "") -> None:
        for y, row in enumerate(rows, top):
            self.put(x, y, row, style)

    def paragraph(self, y: int, text: str, style: str = "") -> int:
        """Returns the next free row."""
        self.put_rows(0, y, lines := wrap(text, self.width), style)
        return y + len(lines)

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

    def fade(self) -> None:
        """Takes the colour out of all that is drawn here."""
        for styles in self._styles[self._top : self._top + self.height]:
            styles[self._left : self._left + self.width] = ["faint"] * self.width

    def on_click(self, x: int, y: int, width: int, height: int, action: Action | None) -> None:
        """Later targets lie on top. One without an action shields those beneath."""
        x, y = self._left + x, self._top + y
        self.asked.clicks.append((range(x, x + width), range(y, y + height), action))

    def clicked(self, x: int, y: int) -> Action | None:
        return next(
            (act for xs, ys, act in reversed(self.asked.clicks) if x in xs and y in ys), None
        )

    def on_scroll(self, scroll: Callable[[int], object] | None) -> None:
        """The last one counts. It is told by how many rows."""
        self.asked.scroll, self.asked.page = scroll, max(1, self.height - 2)

    def redraw_in(self, seconds: float) -> None:
        """For something that changes with time."""
        self.asked.redraw_in = min(self.asked.redraw_in, seconds)

    def same_row(self, other: "Canvas", y: int) -> bool:
        return self._chars[y] == other._chars[y] and self._styles[y] == other._styles[y]

    def row(self, y: int, ascii: bool = False) -> Line:
        cells = list(map(_in_ascii, self._chars[y])) if ascii else self._chars[y]
        spans, start = [], 0
        for style, run in groupby(self._styles[y]):
            end = start + len(list(run))
            spans.append((style, "".join(cells[start:end])))
            start = end
        return spans

    def rows(self, ascii: bool = False) -> list[Line]:
        return [self.row(y, ascii) for y in range(self.height)]
