"""A round seen from above: seats round the piles, and a ring that shows the direction."""

from typing import NamedTuple

from ...state.model import name_at
from ...tui.canvas import Canvas, span_width
from ...tui.cells import width_of
from ...tui.large_print import large_print
from .cards import HUGE, LARGE, NORMAL, TINY, Size, draw_backs, draw_face, with_suits
from .scene import Scene

_DISCARDS_SHOWN = 3
_WIDEST_SEAT = 40
_NAME_ROWS = 3


class _Scale(NamedTuple):
    """How large things are drawn."""

    pile: Size
    backs: Size | None  # None is one row of strokes.
    seat: Size  # The least room for a name, card backs and a note.
    side_rows: int = 3  # At the sides, a seat has at least these.
    large_names: bool = False  # For those who watch from across the room.

    @property
    def discard_step(self) -> int:
        return 3 if self.pile == NORMAL else 4

    @property
    def piles_width(self) -> int:
        return 2 * self.pile.width + self.pile.width // 5 + _DISCARDS_SHOWN * self.discard_step


_SCALES = [
    _Scale(HUGE, NORMAL, Size(40, 7 + _NAME_ROWS), large_names=True),
    _Scale(HUGE, NORMAL, Size(24, 7)),
    _Scale(LARGE, NORMAL, Size(22, 7)),
    _Scale(LARGE, TINY, Size(17, 5)),
    _Scale(LARGE, None, Size(13, 2)),  # A large top card matters more than the backs of cards.
    _Scale(NORMAL, TINY, Size(15, 5)),
    _Scale(NORMAL, None, Size(11, 2)),
    _Scale(NORMAL, None, Size(11, 2), side_rows=2),
]


class _Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


class _Layout(NamedTuple):
    scale: _Scale
    ring: _Box
    seats: list[_Box]  # Clockwise from the bottom, where one row high means on the ring.


def _spread(start: int, room: int, count: int, each: int) -> list[int]:
    """Where things of one size begin, if they share the room evenly."""
    return [start + (room * (2 * n + 1) // count - each) // 2 for n in range(count)]


def _lay_out(width: int, height: int, players: int, seated: bool, scale: _Scale) -> _Layout | None:
    seat = scale.seat
    # The player's own cards lie below the table. Anyone else at the bottom needs a seat.
    below = 0 if seated or scale.backs is None else seat.height
    spare_x = width - 2 * seat.width - scale.piles_width - 4
    spare_y = height - seat.height - below - scale.pile.height - 3
    ring_width = scale.piles_width + 4 + min(spare_x // 4 * 2, 30)
    ring_height = scale.pile.height + 3 + (spare_y + 1) // 2
    side_height = max(scale.side_rows, seat.height)
    pushed_aside = (players - width // seat.width) // 2  # By those who fill the top.
    at_a_side = min(max((players + 1) // 4, pushed_aside), ring_height // side_height)
    on_top = players - 1 - 2 * at_a_side
    if min(spare_x, spare_y) < 0 or on_top * seat.width > width or (seated and scale.large_names):
        return None

    top = (height - ring_height - below - (seat.height if on_top else 0)) // 2
    ring = _Box(
        (width - ring_width) // 2, top + (seat.height if on_top else 0), ring_width, ring_height
    )
    side_width, middle = min(_WIDEST_SEAT, ring.x), width // 2
    top_width = min(_WIDEST_SEAT, width // max(1, on_top))
    top_room = max(ring_width, on_top * top_width)
    sides = _spread(ring.y, ring_height, at_a_side, side_height)
    tops = _spread(middle - top_room // 2, top_room, on_top, top_width)
    bottom = ring.y + ring_height if below else ring.y + ring_height - 1
    seats = [
        _Box(middle - _WIDEST_SEAT // 2, bottom, _WIDEST_SEAT, below or 1),
        *(_Box(ring.x - side_width, y, side_width, side_height) for y in reversed(sides)),
        *(_Box(x, top, top_width, seat.height) for x in tops),
        *(_Box(ring.x + ring_width, y, side_width, side_height) for y in sides),
    ]
    return _Layout(scale, ring, seats)


def _best_layout(width: int, height: int, players: int, hand: Size | None) -> _Layout | None:
    """Return the largest layout that fits, with no card larger than those in the hand."""
    scales = [scale for scale in _SCALES if hand is None or scale.pile <= hand]
    layouts = (_lay_out(width, height, players, hand is not None, scale) for scale in scales)
    return next(filter(None, layouts), None) if players > 1 else None


def draw_round_table(canvas: Canvas, scene: Scene, hand: Size | None = None) -> Canvas | None:
    """Draw the table and return the draw pile's area. If the seats do not fit, return None."""
    players = len(scene.round.counts)
    if not (layout := _best_layout(canvas.width, canvas.height, players, hand)):
        return None
    # The table gets a rim where that costs the cards none of their size.
    inside = canvas.area(2, 1, canvas.width - 4, canvas.height - 2)
    within = _best_layout(inside.width, inside.height, players, hand)
    if within and within.scale == layout.scale and layout.scale.backs:
        _draw_cloth(canvas, rim=True)
        canvas, layout = inside.on("cloth"), within
    else:
        _draw_cloth(canvas, rim=False)
        canvas = canvas.on("cloth")
    _draw_ring(canvas.area(*layout.ring), scene.round.reversed)
    pile, top = _draw_piles(canvas, scene, layout)
    boxes = {(n + (scene.my_seat or 0)) % players: box for n, box in enumerate(layout.seats)}
    _draw_flights(canvas, scene, layout.scale, boxes, pile, top)
    for seat, box in boxes.items():
        if box.height == 1:
            line = [("", " "), *scene.label(seat), ("", " ")]
            if hand is None:
                line.append(
                    ("strokes", "▌" * min(scene.round.counts[seat], box.width - span_width(line)))
                )
            canvas.area(*box).centre_spans(0, line)
        else:
            _draw_seat(canvas.area(*box), scene, seat, layout.scale)
    for seat, box in boxes.items():
        if text := scene.speech.get(name_at(scene.players, seat)):
            x = max(
                0, min(box.middle[0] - width_of(text) // 2 - 1, canvas.width - width_of(text) - 2)
            )
            y = box.y - 1 if box.height == 1 else box.y + max(2, box.height - 1)
            canvas.spans(x, y, [scene.badge(seat), ("speech", f" {text} ")])
    return canvas.area(*pile)


def _draw_cloth(canvas: Canvas, rim: bool) -> None:
    for y in range(canvas.height):
        from_edge = min(y, canvas.height - 1 - y)
        inset = 0 if from_edge else 2
        if rim:
            inset = (6, 2, 0)[min(2, from_edge)]
            canvas.put(inset, y, " " * (canvas.width - 2 * inset), "rim")
            inset = (canvas.width, 6, 4, 2)[min(3, from_edge)]
        canvas.put(inset, y, " " * (canvas.width - 2 * inset), "cloth")


def _draw_ring(canvas: Canvas, reverse: bool) -> None:
    width, height = canvas.width, canvas.height
    canvas.put(0, 0, f"┌{'─' * (width - 2)}┐", "faint")
    canvas.put(0, height - 1, f"└{'─' * (width - 2)}┘", "faint")
    for y in range(1, height - 1):
        canvas.put(0, y, "│", "faint")
        canvas.put(width - 1, y, "│", "faint")
    top, right, bottom, left = "←↑→↓" if reverse else "→↓←↑"
    for x in _spread(0, width, 3 if width < 50 else 5, 3):
        canvas.put(x, 0, f" {top} ", "loud")
        canvas.put(x, height - 1, f" {bottom} ", "loud")
    for y in _spread(0, height, 2, 1):
        canvas.put(0, y, left, "loud")
        canvas.put(width - 1, y, right, "loud")


def _draw_piles(canvas: Canvas, scene: Scene, layout: _Layout) -> tuple[_Box, _Box]:
    """Draw the piles, and return where the draw pile and the top card lie."""
    words, round, (scale, ring, _) = scene.words, scene.round, layout
    size, step, discards = scale.pile, scale.discard_step, round.discards[-_DISCARDS_SHOWN:]
    width = scale.piles_width - step * (_DISCARDS_SHOWN - len(discards))
    x, y = ring.x + (ring.width - width) // 2, ring.y + (ring.height - size.height - 1) // 2
    pile, top = _Box(x, y, *size), _Box(x + width - size.width, y, *size)
    draw_backs(canvas.area(*pile), size, label=str(round.pile))
    for under, card in zip(range(len(discards), 0, -1), discards, strict=True):
        draw_face(canvas.area(top.x - under * step, y), words, card, size, "dull", covered=True)
    draw_face(canvas.area(*top), words, round.top, size)
    if asked := words.rank(round.demand) if round.demand else round.wish and words.mark(round.wish):
        badge = with_suits(f" → {asked} ", "turn")
        canvas.area(*top).centre_spans(size.height - 1, badge)
    beside = canvas.area(top.x + size.width + 1, y + size.height // 2 - 1)
    if round.owed:
        room = ring.x + ring.width - top.x - size.width - 2
        beside.put_rows(0, 0, large_print(f"+{round.owed}", room, 3, words.ascii), "stack")
    caption = canvas.area(ring.x + 1, y + size.height, ring.width - 2, 1)
    if demands := scene.demands():
        # The cards that wait to be drawn grow into a stack.
        owed = "▌" * min(round.owed, caption.width - span_width(demands[:1]) - 3)
        stack = [("stack", f"{owed} ")] if owed else []
        caption.centre_spans(0, [*stack, *with_suits(demands[0][1], demands[0][0])])
    return pile, top


def _draw_seat(canvas: Canvas, scene: Scene, seat: int, scale: _Scale) -> None:
    count, name = scene.round.counts[seat], scene.name(seat, canvas.width - 4)
    on_turn, badge = seat == scene.round.turn, scene.badge(seat)
    if scale.large_names:
        plain = name_at(scene.players, seat).upper()
        canvas.centre_rows(
            0,
            large_print(plain, canvas.width - 4, _NAME_ROWS, scene.words.ascii),
            "loud" if on_turn else "",
        )
        canvas = canvas.area(0, _NAME_ROWS)
    canvas.centre_spans(0, [badge, ("turn", f"► {name} ") if on_turn else ("strong", f" {name}")])
    notes = [(style, f" {note}") for style, note in scene.notes(seat)]
    if scale.backs and count:
        if not _draw_open_hand(canvas.area(0, 1), scene, seat, scale.backs):
            _draw_closed_hand(canvas.area(0, 1), count, scale.backs, badge[0])
    elif count:
        beside = notes if canvas.height < 3 else []
        strokes = min(count, canvas.width - 4 - len(str(count)) - span_width(beside))
        canvas.centre_spans(
            1, [(f"strokes-{badge[0]}", "▌" * strokes), ("strong", f" {count}"), *beside]
        )
    if canvas.height >= 3 or not count:
        canvas.centre_spans(canvas.height - 1 if count else 1, notes)


def _draw_open_hand(canvas: Canvas, scene: Scene, seat: int, size: Size) -> bool:
    """Draw a hand face up. Returns False if it is not known, or has no room."""
    cards = scene.open_hands[seat] if seat < len(scene.open_hands) else ()
    step = 4 if size == TINY else 3
    width = size.width + step * (len(cards) - 1)
    if not cards or width > canvas.width - 2:
        return False
    for n, card in enumerate(cards):
        draw_face(canvas.area((canvas.width - width) // 2 + n * step, 0), scene.words, card, size)
    return True


def _draw_closed_hand(canvas: Canvas, count: int, size: Size, colour: str) -> None:
    room = canvas.width - 4 - size.width
    step = 2 if 2 * (count - 1) <= room else 1
    shown = min(count, room + 1)
    x = (canvas.width - size.width - step * (shown - 1)) // 2
    draw_backs(canvas.area(x, 0), size, shown, step, str(count), colour)


def _draw_flights(
    canvas: Canvas, scene: Scene, scale: _Scale, seats: dict[int, _Box], pile: _Box, top: _Box
) -> None:
    size = scale.backs or TINY
    for seat, card, progress, to in scene.flights:
        if seat not in seats or progress <= 0:
            continue
        start, end = (seats[seat].middle, top.middle) if card else (pile.middle, seats[seat].middle)
        if to in seats:
            start, end = end, seats[to].middle
        x, y = (int(a + (b - a) * progress) for a, b in zip(start, end, strict=True))
        spot = canvas.area(x - size.width // 2, y - size.height // 2)
        if card:
            draw_face(spot, scene.words, card, size)
        else:
            draw_backs(spot, size, 1 if to is None else 3, 1)
