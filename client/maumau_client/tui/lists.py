"""Lists and tables: laying out their columns, scrolling them, and choosing a row."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from .canvas import Action, Canvas, Line, span_width
from .cells import clip, width_of
from .layer import Key, Window

_GAP = 2
_NARROWEST = 12  # Optional columns go before any is cut to less.
_FAR = 10**9


class Column(NamedTuple):
    title: str = ""
    right: bool = False  # For figures, which are never cut.
    optional: bool = False


class Item(NamedTuple):
    """A row. One without an action cannot be chosen."""

    cells: Sequence[str | Line]
    action: Action | None = None
    style: str = ""
    identity: object = None  # By default its first cell.

    @property
    def name(self) -> object:
        return self.cells[0] if self.identity is None else self.identity


def _width(cell: str | Line) -> int:
    return width_of(cell) if isinstance(cell, str) else span_width(cell)


def _cut(line: Line, width: int) -> Line:
    if span_width(line) <= width:
        return line
    kept: Line = []
    for style, text in line:
        if width_of(text) >= width:
            return [*kept, (style, clip(f"{text} ", width))]
        kept.append((style, text))
        width -= width_of(text)
    return kept


class Table:
    """Each column is as wide as its cells. Where room is short, the widest give way."""

    def __init__(self, items: Sequence[Item], width: int, columns: Sequence[Column] = ()) -> None:
        count = max((len(item.cells) for item in items), default=0)
        self._columns = [*columns, *[Column()] * (count - len(columns))]
        rows = [[column.title for column in self._columns], *(item.cells for item in items)]
        self._widths = widths = {
            n: widest
            for n in range(len(self._columns))
            if (widest := max(_width(row[n]) for row in rows if n < len(row)))
        }
        while self.width > width:
            widest = max((n for n in widths if not self._columns[n].right), key=widths.__getitem__)
            optional = [n for n in widths if self._columns[n].optional]
            if widths[widest] <= _NARROWEST and optional:
                del widths[optional[-1]]
            elif widths[widest] > 3:
                widths[widest] -= 1
            else:
                break

    @property
    def width(self) -> int:
        return max(0, sum(self._widths.values()) + _GAP * (len(self._widths) - 1))

    def head(self) -> Line:
        return self.line(Item([column.title for column in self._columns], style="faint"))

    def line(self, item: Item) -> Line:
        line: Line = []
        for n, width in self._widths.items():
            cell = item.cells[n] if n < len(item.cells) else ""
            spans = _cut([("", cell)] if isinstance(cell, str) else cell, width)
            spans = [(f"{item.style} {style}", text) for style, text in spans]
            room = ("", " " * (width - span_width(spans)))
            line += [room, *spans] if self._columns[n].right else [*spans, room]
            line.append(("", " " * _GAP))
        return line[:-1]


def _in_sight(canvas: Canvas, length: int, first: int) -> Iterator[tuple[int, int]]:
    """Each row, with the index of what it shows."""
    first = max(0, min(first, length - canvas.height))
    yield from enumerate(range(first, min(length, first + canvas.height)))
    if first:
        canvas.right(canvas.width, 0, "▲", "faint")
    if first + canvas.height < length:
        canvas.right(canvas.width, canvas.height - 1, "▼", "faint")


class Scroll:
    """How far a text has been scrolled."""

    def __init__(self) -> None:
        self._first = 0

    def keys(self, window: Window) -> list[Key]:
        steps = {"up": -1, "down": 1, "home": -_FAR, "end": _FAR}
        up, *others = (Key(name, partial(window.scroll, rows)) for name, rows in steps.items())
        return [up._replace(label="scroll", cap="↑↓"), *others]

    def draw(self, canvas: Canvas, lines: Sequence[Line]) -> None:
        last = max(0, len(lines) - canvas.height)

        def move(rows: int) -> None:
            self._first = max(0, min(last, min(self._first, last) + rows))

        canvas.on_scroll(move)
        for y, index in _in_sight(canvas, len(lines), self._first):
            canvas.spans(0, y, lines[index])


class Cursor:
    """The chosen row of a list. It stays on its item while others come and go."""

    def __init__(self, name: object = None, mark: str = "►") -> None:
        self.name = name
        self._mark = mark
        self._index = 0  # Where to be if the item goes.

    def index(self, items: Sequence[Item]) -> int:
        choices = [n for n, item in enumerate(items) if item.action]
        same = [n for n in choices if items[n].name == self.name]  # Two may have one name.
        return min(same or choices, key=lambda n: abs(n - self._index), default=0)

    def chosen(self, items: Sequence[Item]) -> Item | None:
        return items[self.index(items)] if items else None

    def go(self, items: Sequence[Item], index: int) -> None:
        self._index, self.name = index, items[index].name

    def move(self, items: Sequence[Item], rows: int) -> None:
        """A single step goes round the end."""
        if choices := [n for n, item in enumerate(items) if item.action]:
            to = choices.index(self.index(items)) + rows
            to = to % len(choices) if abs(rows) == 1 else max(0, min(len(choices) - 1, to))
            self.go(items, choices[to])

    def keys(self, items: Sequence[Item], enter: str | None = "ok") -> list[Key]:
        """`enter` is the label for acting on the chosen item."""
        steps = {"up": -1, "down": 1, "home": -_FAR, "end": _FAR}
        keys = [Key(name, partial(self.move, items, rows)) for name, rows in steps.items()]
        if len(items) > 1:
            keys[0] = keys[0]._replace(label="choose", cap="↑↓")
        if enter is not None and items:
            keys.append(Key("enter", partial(self._act, items, self.index(items)), enter))
        return keys

    def _act(self, items: Sequence[Item], index: int) -> None:
        self.go(items, index)
        if action := items[index].action:
            action()

    def draw(self, canvas: Canvas, items: Sequence[Item], columns: Sequence[Column] = ()) -> None:
        table, chosen = Table(items, canvas.width - 3, columns), self.index(items)
        if any(column.title for column in columns):
            canvas.spans(2, 0, table.head())
            canvas = canvas.area(0, 1)
        canvas.on_scroll(partial(self.move, items))
        for y, index in _in_sight(canvas, len(items), chosen - canvas.height // 2):
            item = items[index]
            if index == chosen and self._mark:
                canvas.put(0, y, self._mark, "strong")
                item = item._replace(style=f"{item.style} strong")
            canvas.spans(2, y, table.line(item))
            if item.action:
                canvas.on_click(0, y, canvas.width, 1, partial(self._act, items, index))
