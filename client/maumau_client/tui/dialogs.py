"""Small boxes over a screen: a menu, a choice of answers, a question to type the answer to."""

from collections.abc import Callable, Sequence
from functools import partial

from .canvas import Action, Canvas
from .cells import width_of, wrap
from .layer import Key, Layer, Window
from .lists import Column, Cursor, Item, Scroll, Table
from .text_field import TextField

_TEXT_WIDTH = 64
_QUESTION_WIDTH = 56


class Dialog(Layer):
    covers = False

    def box(self, canvas: Canvas, title: str, width: int, height: int) -> Canvas:
        """Near the top, so that the bottom of the screen stays in sight. Returns its inside."""
        width, height = min(width + 4, canvas.width), min(height + 2, canvas.height)
        x, y = (canvas.width - width) // 2, max(0, (canvas.height - height) // 5)
        return canvas.area(x, y, width, height).box(title)

    def closing(self, action: Action) -> Action:
        """The same action, after this dialog has closed."""

        def close_and_act() -> None:
            self.close()
            action()

        return close_and_act


class Menu(Dialog):
    """Pick one of `items`, which is asked afresh each time."""

    def __init__(
        self, window: Window, heading: str, items: Callable[[], Sequence[Item]], at: object = None
    ) -> None:
        super().__init__(window)
        self._heading = heading
        self._items = items
        self.cursor = Cursor(at)
        self.cursor.move(items(), 0)

    def items(self) -> list[Item]:
        return [i._replace(action=i.action and self.closing(i.action)) for i in self._items()]

    def tick(self) -> None:
        """If the chosen item goes, so does the menu, or Enter would pick another."""
        if self.cursor.name not in [item.name for item in self._items()]:
            self.close()

    def keys(self) -> list[Key]:
        return self.cursor.keys(self.items()) + self.back_keys("tab", "left")

    def draw(self, canvas: Canvas) -> None:
        items, columns = self.items(), [Column(), Column(right=True)]
        width = max(Table(items, canvas.width, columns).width + 3, width_of(self._heading) + 2)
        self.cursor.draw(self.box(canvas, self._heading, width, len(items)), items, columns)


class Message(Dialog):
    """Text that stays until it is put away."""

    stays = True

    def __init__(self, window: Window, heading: str, lines: Sequence[str]) -> None:
        super().__init__(window)
        self._heading = heading
        self._lines = lines
        self._scroll = Scroll()

    def keys(self) -> list[Key]:
        return self._scroll.keys(self.window) + self.back_keys("enter")

    def draw(self, canvas: Canvas) -> None:
        width = min(_TEXT_WIDTH, canvas.width - 4)
        rows = [row for line in self._lines for row in wrap(line, width)]
        box = self.box(canvas, self._heading, width, len(rows))
        self._scroll.draw(box, [[("", row)] for row in rows])


class Choice(Dialog):
    """A question with a few answers, each a key. Esc gives none.

    At first Enter does nothing, so that a key meant for the screen beneath confirms nothing.
    """

    def __init__(self, window: Window, question: str, answers: Sequence[Key]) -> None:
        super().__init__(window)
        self._question = question
        self._answers = [key._replace(action=self.closing(key.action)) for key in answers]
        self._shown = [key for key in self._answers if key.label]
        self._chosen: int | None = None

    def keys(self) -> list[Key]:
        return [
            *self._answers,
            Key("left", partial(self._step, -1), "choose", "←→"),
            Key("up", partial(self._step, -1)),
            *(Key(name, partial(self._step, 1)) for name in ("right", "down", "tab")),
            Key("enter", self._answer),
            Key("escape", self.close),
        ]

    def _step(self, step: int) -> None:
        self._chosen = 0 if self._chosen is None else (self._chosen + step) % len(self._shown)

    def _answer(self) -> None:
        if self._chosen is not None:
            self._shown[self._chosen].action()

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(self._question, min(_TEXT_WIDTH, canvas.width - 4))
        texts = [
            f"{key.name.upper()} {self.window.words(f'key.{key.label}')}" for key in self._shown
        ]
        in_a_row = sum(width_of(text) + 3 for text in texts) - 1
        stacked = in_a_row > canvas.width - 4
        rows = len(texts) if stacked else 1
        box = self.box(canvas, "", max(*map(width_of, lines), in_a_row), len(lines) + 1 + rows)
        x, y = 0, max(0, box.height - rows)
        box.put_rows(0, 0, lines[:y], "strong")
        for index, text in enumerate(texts):
            chosen = index == self._chosen
            end = box.put(x, y, f"[{text}]" if chosen else f" {text} ", "banner" if chosen else "")
            box.on_click(x, y, end - x, 1, self._shown[index].action)
            x, y = (0, y + 1) if stacked else (end + 1, y)


class Question(Dialog):
    """`answered` gets None if the player backs out."""

    field: TextField

    def __init__(
        self,
        window: Window,
        question: str,
        answered: Callable[[str | None], None],
        problem: str = "",
        suggestion: str = "",
        secret: bool = False,
        limit: int = 200,
    ) -> None:
        super().__init__(window)
        self._question = question
        self._answered = answered
        self._problem = problem
        self.field = TextField(limit, suggestion, secret)

    def keys(self) -> list[Key]:
        return [
            Key("enter", self.closing(lambda: self._answered(self.field.text)), "ok"),
            Key("escape", self.closing(lambda: self._answered(None)), "back", "Esc"),
        ]

    def draw(self, canvas: Canvas) -> None:
        width = min(_QUESTION_WIDTH, canvas.width - 4)
        problem = wrap(self._problem, width) if self._problem else []
        box = self.box(canvas, self._question, width, 3 + len(problem))
        y = 1 if box.height > 2 else 0
        self.field.draw(box.area(box.put(0, y, "> "), y))
        box.put_rows(0, y + 2, problem, "alert")
