"""What tells players apart: a colour with a mark, and what they have just said."""

import zlib
from collections.abc import Iterable, Mapping, Reversible
from functools import lru_cache
from itertools import takewhile

from maumau_protocol import events

from ...state.model import Entry
from ...text.words import Words
from ...tui.canvas import Canvas, Span
from ...tui.cells import clip

_MARKS = "☼♪■§Ω∞≈πΣΔ#@"  # One for each of the styles "player-N", for those who see no colour.
_SPEECH_SECONDS = 5
_LONGEST_SPEECH = 24


@lru_cache(maxsize=256)
def _looks(names: tuple[str, ...]) -> dict[str, int]:
    found: dict[str, int] = {}
    for number, name in enumerate(names):
        taken = list(found.values())[number - number % len(_MARKS) :]
        first = zlib.crc32(name.encode(errors="replace"))
        free = ((first + step) % len(_MARKS) for step in range(len(_MARKS)))
        found[name] = next(look for look in free if look not in taken)
    return found


def badges(names: Iterable[str]) -> Mapping[str, Span]:
    """For a table's seats, in their order.

    A look comes from the name, so that every client shows the same. Whoever would look like
    someone who sat down earlier gets the next free one.
    """
    return {name: (f"player-{n}", _MARKS[n]) for name, n in _looks(tuple(names)).items()}


def speech(canvas: Canvas, words: Words, log: Reversible[Entry], now: float) -> dict[str, str]:
    """The reactions and chat of the last few seconds, by name."""
    said: dict[str, str] = {}
    for entry in takewhile(lambda entry: now < entry.at + _SPEECH_SECONDS, reversed(log)):
        if isinstance(what := entry.what, events.Said | events.Reacted):
            text = (
                what.text
                if isinstance(what, events.Said)
                else words.form("reaction", what.reaction)
            )
            said.setdefault(what.name, clip(text, _LONGEST_SPEECH))
            canvas.redraw_in(entry.at + _SPEECH_SECONDS - now)
    return said
