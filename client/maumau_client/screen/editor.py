"""One line of text being typed."""

from maumau_protocol.text import scrub

from .canvas import Canvas, width_of


class Editor:
    def __init__(self, limit: int, suggestion: str = "", secret: bool = False) -> None:
        self._limit = limit
        self._secret = secret
        self.set(suggestion)
        self._suggested = bool(suggestion)  # Typing replaces a suggestion.

    def set(self, text: str) -> None:
        self.text, self._at = text, len(text)

    def insert(self, text: str) -> None:
        if self._suggested:
            self.set("")
        text = scrub(text)[: max(0, self._limit - len(self.text))]
        self.text = self.text[: self._at] + text + self.text[self._at :]
        self._at, self._suggested = self._at + len(text), False

    def press(self, key: str) -> None:
        before, after = self.text[: self._at], self.text[self._at :]
        match key:
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "c-a":
                before, after = "", self.text
            case "end" | "c-e":
                before, after = self.text, ""
            case "c-u":
                before = ""
            case "c-w":
                before = before[: before.rstrip().rfind(" ") + 1]
            case _:
                if len(key) == 1:
                    self.insert(key)
                return
        self.text, self._at, self._suggested = before + after, len(before), False

    def draw(self, canvas: Canvas) -> None:
        text = "*" * len(self.text) if self._secret else self.text
        before, after = text[: self._at], text[self._at :] + " "
        while before and width_of(before) > canvas.width - 3:
            before = before[1:]
        style = "chosen" if self._suggested else ""
        canvas.spans(0, 0, [(style, before), ("chosen", after[0]), ("", after[1:].rstrip())])
