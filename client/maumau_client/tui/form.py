"""A form edits one immutable value. Each line steps through its choices, or is a button."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from ..fullscreen.base import Key, Screen, Ui
from ..fullscreen.drawing.cards import with_suits
from .canvas import Action, Canvas
from .cells import wrap
from .lists import ListView

T = TypeVar("T")


@dataclass
class Field(Generic[T]):
    label: str
    choices: Sequence[Any]
    get: Callable[[T], Any]
    set: Callable[[T, Any], T]
    show: Callable[[Any], str]
    usual: Any = None  # Any other value is marked.


@dataclass
class Button:
    """A line on which Enter does something other than save, such as open a dialog."""

    label: str
    action: Action
    text: str = ""


def attribute_field(
    label: str, name: str, choices: Sequence[Any], show: Callable[[Any], str]
) -> Field[Any]:
    """For a value that is a dataclass."""
    return Field(
        label,
        choices,
        lambda value: getattr(value, name),
        lambda value, held: replace(value, **{name: held}),
        show,
    )


class Form(Screen, Generic[T]):
    """A subclass gives `title`, `fields` and `save`."""

    save_label = "save"

    def __init__(self, ui: Ui, value: T) -> None:
        super().__init__(ui)
        self.value = value
        self.list = ListView()

    def fields(self) -> Sequence[Field[T] | Button]:
        """Asked for afresh each time, so they may depend on `value`."""
        raise NotImplementedError

    def save(self) -> bool:
        """False keeps the form open."""
        raise NotImplementedError

    def problem(self) -> str | None:
        """Why `value` cannot be saved."""
        return None

    def remark(self) -> str:
        return ""

    def keys(self) -> list[Key]:
        fields = self.fields()
        index = self.list.fit(len(fields))
        if isinstance(field := fields[index], Button):
            keys = [
                Key("enter", field.action, "ok"),
                *(Key(name, field.action) for name in ("right", " ")),
                Key("", self.submit, self.save_label),
            ]
        else:
            keys = [
                Key("left", partial(self._change, index, field, -1), "change", "←→"),
                *(Key(name, partial(self._change, index, field, 1)) for name in ("right", " ")),
                Key("enter", self.submit, self.save_label),
            ]
        return [*self.list.keys(), *keys, *self.back_keys()]

    def _change(self, index: int, field: Field[T], step: int) -> None:
        self.list.go(index)
        held, choices = field.get(self.value), field.choices
        at = choices.index(held) + step if held in choices else 0
        self.value = field.set(self.value, choices[at % len(choices)])

    def submit(self) -> None:
        if problem := self.problem():
            self.ui.notify(problem)
        elif self.save():
            self.close()

    def draw(self, canvas: Canvas) -> None:
        problem, fields = self.problem(), self.fields()
        remark = wrap(problem or self.remark(), canvas.width)[: max(1, canvas.height // 6)]
        body = canvas.area(0, 0, height=canvas.height - len(remark))
        for y, index in self.list.rows(body, len(fields)):
            self._draw_line(body.area(0, y, height=1), index, fields[index])
        for y, line in enumerate(remark, body.height):
            canvas.put(0, y, line, "alert" if problem else "faint")

    def _draw_line(self, canvas: Canvas, index: int, field: Field[T] | Button) -> None:
        x, chosen = min(36, canvas.width * 3 // 5), index == self.list.index
        label = f"{'▶' if chosen else ' '} {field.label}"
        canvas.area(0, 0, x - 1).spans(0, 0, with_suits(label))
        canvas.on_click(0, 0, x, 1, partial(self.list.go, index))
        style = "banner" if chosen else ""
        if isinstance(field, Button):
            canvas.put(x, 0, f"  {field.text} ›" if chosen else f"  {field.text}", style)
            canvas.on_click(0, 0, canvas.width, 1, field.action)
            return
        held = field.get(self.value)
        end = canvas.put(
            x, 0, f"‹ {field.show(held)} ›" if chosen else f"  {field.show(held)}", style
        )
        if field.usual not in (None, held):
            canvas.put(end + 1, 0, "*", "loud")
        canvas.on_click(x, 0, 2, 1, partial(self._change, index, field, -1))
        canvas.on_click(x + 2, 0, end - x, 1, partial(self._change, index, field, 1))
