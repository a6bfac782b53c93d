"""What tells players apart: a colour with a mark, and what they have just said."""

import zlib
from collections.abc import Iterable, Mapping, Reversible
from functools import lru_cache
from itertools import takewhile

from maumau_protocol import events
from maumau_protocol.views import LOOKS, SeatView

from ...state.model import Entry
from ...text.words import Words
from ...tui.canvas import Canvas, Span
from ...tui.cells import clip

_MARKS = "☼♪■§Ω∞≈πΣΔ#@"  # One for each of the styles "player-N", for those who see no colour.
_SPEECH_SECONDS = 5
_LONGEST_SPEECH = 24


@lru_cache(maxsize=256)
def _looks(wanted: tuple[tuple[str, int | None], ...]) -> dict[str, int]:
    """People get their own look, unless someone here has it. The rest get what is left."""
    found: dict[str, int] = {}
    for name, look in wanted:
        if look is not None and look % LOOKS not in found.values():
            found[name] = look % LOOKS
    for name, look in wanted:
        if name not in found:
            taken = list(found.values())[len(found) - len(found) % LOOKS :]
            first = zlib.crc32(name.encode(errors="replace")) if look is None else look
            free = ((first + step) % LOOKS for step in range(LOOKS))
            found[name] = next(other for other in free if other not in taken)
    return found


def badges(seats: Iterable[SeatView]) -> Mapping[str, Span]:
    """Each player's colour, as a style, and their mark. Every client comes to the same."""
    looks = _looks(tuple((seat.name, seat.look) for seat in seats))
    return {name: (f"player-{look}", _MARKS[look]) for name, look in looks.items()}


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
