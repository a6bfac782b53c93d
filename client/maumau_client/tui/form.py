"""A form: pages of rows, where each row steps through its values or opens something."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from .canvas import Action, Canvas, Line
from .cells import wrap
from .layer import Key, Layer, Window
from .lists import Cursor, Item


class Row(NamedTuple):
    """With neither `step` nor `open` it is a heading."""

    label: str
    text: str = ""
    step: Callable[[int], object] | None = None
    open: Action | None = None
    remark: str = ""  # Shown below the form while the row is chosen.
    changed: bool = False  # It is marked with a star.
    is_option: bool = False  # It is one of a list, from which `open` picks it.


class _Page(NamedTuple):
    title: str
    rows: Callable[[], Sequence[Row]]
    cursor: Cursor


def choice_row(
    label: str,
    choices: Sequence[Any],
    held: object,
    choose: Callable[[Any], object],
    show: Callable[[Any], str] = str,
) -> Row:
    def step(by: int) -> None:
        choose(choices[(choices.index(held) + by) % len(choices) if held in choices else 0])

    return Row(label, show(held), step)


class Form(Layer):
    """Enter changes or opens a row, and never closes the form. Esc goes back a page."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._pages: list[_Page] = []

    def turn_to(self, title: str, rows: Callable[[], Sequence[Row]], at: str = "") -> None:
        """`rows` is asked afresh each time. `at` is the label of the row to begin on."""
        self._pages.append(_Page(title, rows, Cursor(at)))

    def turn_back(self) -> None:
        if len(self._pages) > 1:
            self._pages.pop()
        else:
            self.close()

    def coloured(self, text: str, style: str = "") -> Line:
        return [(style, text)]

    def title(self) -> list[str]:
        return [page.title for page in self._pages]

    def _shown(self) -> tuple[list[Item], Row]:
        """The page's rows as a list, and the chosen one."""
        page = self._pages[-1]
        rows = page.rows()
        items = [
            Item([row.label], row.open or (row.step and partial(row.step, 1)), identity=row.label)
            for row in rows
        ]
        chosen = rows[page.cursor.index(items)]
        return [
            i._replace(cells=self._cells(r, r is chosen)) for i, r in zip(items, rows, strict=True)
        ], chosen

    def chosen_row(self) -> Row:
        return self._shown()[1]

    def _cells(self, row: Row, chosen: bool) -> list[Line]:
        if not (row.step or row.open):
            return [[("faint", f"── {row.label} ──")]]
        value = self.coloured(f"  {row.text or '…'}")
        if chosen:
            value = [("banner", f"‹ {row.text} ›" if row.step else f"  {row.text} ›")]
        return [self.coloured(row.label), [*value, ("loud", " *" if row.changed else "")]]

    def keys(self) -> list[Key]:
        items, row = self._shown()
        keys = self._pages[-1].cursor.keys(
            items, "" if row.step else "select" if row.is_option else "open"
        )
        if row.step:
            keys.append(Key("left", partial(row.step, -1), "change", "←→"))
        if forward := row.open or (row.step and partial(row.step, 1)):
            keys += [Key("right", forward), Key(" ", forward)]
        return [*keys, Key("escape", self.turn_back, "back", "Esc")]

    def draw(self, canvas: Canvas) -> None:
        items, row = self._shown()
        room = min(3, canvas.height // 5)
        self._pages[-1].cursor.draw(canvas.area(0, 0, height=canvas.height - room), items)
        has_changes = any(each.changed for each in self._pages[-1].rows())
        legend = [self.window.words("form.changed")] if has_changes else []
        remark = [*legend, *wrap(row.remark, canvas.width)][:room]
        for y, line in enumerate(remark, min(len(items) + 1, canvas.height - len(remark))):
            canvas.spans(0, y, self.coloured(line, "faint"))
