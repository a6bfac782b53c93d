"""The table during a round."""

import math
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.cards import Card
from maumau_protocol.views import Legal, RoundView, TableView

from ..actions import perform
from ..model import in_order
from ..text import turn
from ..tui.canvas import Action, Canvas, span_width
from ..tui.cells import width_of
from ..tui.layer import Key
from .base import Ui
from .drawing.cards import Size, card_size, with_suits
from .drawing.hand import Held, draw_hand, hand_height
from .drawing.motion import flights
from .drawing.round_view import draw_round, log_width
from .drawing.scene import Scene
from .log import MainScreen
from .wish import WishPicker

_NUMBER_KEYS = "1234567890"
_SIGNS_ON_NUMBER_KEYS = {"+": 1, "-": 6, "!": 8}  # Czech, French and Belgian.
_HURRY_SECONDS = 10
_WIDE = 120  # From here on, the log runs down beside the hand.


class TableScreen(MainScreen):
    steady = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cards: list[Card] = []
        self._chosen = 0
        self._legal: Legal | None = None

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Update):
            self._follow_hand()
        elif isinstance(message, replies.Hint) and message.card in self._cards:
            self._chosen = self._cards.index(message.card)

    def _follow_hand(self) -> None:
        """The choice stays on its card, and moves to one that fits when a decision comes."""
        hand, legal = self.model.hand, self.model.choices
        cards = in_order(hand.cards) if hand else []
        if cards != self._cards:
            held = self._cards[self._chosen] if self._cards else None
            near = max(0, min(self._chosen, len(cards) - 1)) if held else 0
            self._cards, self._chosen = cards, cards.index(held) if held in cards else near
        playable = self._playable()
        if legal != self._legal and playable and self._chosen not in playable:
            self._chosen = playable[0]
        self._legal = legal

    def _playable(self) -> list[int]:
        legal = self.model.choices
        return [index for index, card in enumerate(self._cards) if legal and card in legal.cards]

    def _groups(self) -> list[list[int]]:
        """More playable cards than number keys come in nines, the chosen card's group first."""
        playable = self._playable()
        if len(playable) <= len(_NUMBER_KEYS):
            return [playable]
        groups = [playable[start : start + 9] for start in range(0, len(playable), 9)]
        first = max(0, sum(group[0] <= self._chosen for group in groups) - 1)
        return groups[first:] + groups[:first]

    def title(self) -> list[str]:
        return self.table_title(self.model.table)

    def keys(self) -> list[Key]:
        if not self._cards:
            return super().keys()
        model, (numbered, *others) = self.model, self._groups()
        live = model.online and not (model.table and model.table.paused)
        keys = [
            Key("left", partial(self._step, -1), "choose_card", "←→"),
            Key("right", partial(self._step, 1)),
            Key("up", partial(self._jump, -1), "jump", "↑↓", listed=False),
            Key("down", partial(self._jump, 1)),
            Key("enter", partial(self._play, self._chosen), "play", listed=live),
            Key(" ", partial(self._play, self._chosen)),
        ]
        numbers: dict[str, Action] = dict.fromkeys(_NUMBER_KEYS, self._repeat_prompt)
        numbers |= {n: partial(self._play, i) for n, i in zip(_NUMBER_KEYS, numbered, strict=False)}
        if others:
            keys.append(Key("0", partial(self._choose, others[0][0]), "more_numbers"))
        keys.append(Key("1", numbers["1"], "number", "1-9", listed=False))
        keys += [Key(number, action) for number, action in numbers.items()]
        # Some keyboards have a reaction's sign where others have a card's number.
        for sign, position in _SIGNS_ON_NUMBER_KEYS.items():
            if len(numbered) >= position:
                keys.append(Key(sign, partial(perform, self.ui, "react")))
        return keys + super().keys()

    def _repeat_prompt(self) -> None:
        if (table := self.model.table) and (round := self.model.round):
            self.ui.tell(turn.prompt(self.words, self.model, table, round))

    def _choose(self, index: int) -> None:
        self._chosen = index

    def _step(self, step: int) -> None:
        self._chosen = (self._chosen + step) % len(self._cards)

    def _jump(self, step: int) -> None:
        def distance(index: int) -> int:
            return (step * (index - self._chosen) - 1) % len(self._cards)

        self._chosen = min(self._playable(), key=distance, default=self._chosen)

    def _play(self, index: int) -> None:
        self._chosen, card, legal = index, self._cards[index], self.model.choices
        if legal and card in legal.need_wish:
            self.ui.open(WishPicker(self.ui, card))
        else:
            self.ui.play(card)

    def _draw_or_pass(self) -> None:
        perform(self.ui, "pass" if self.model.may_pass else "draw")

    def draw(self, canvas: Canvas) -> None:
        model, size = self.model, card_size(canvas)
        table, round = model.table, model.round
        if table is None or round is None:
            return
        hand_rows = hand_height(size) if self._cards else 0
        prompt_y = max(2, canvas.height - hand_rows - (2 if canvas.height >= 7 else 1))
        seats = {seat.name: seat for seat in table.seats}
        moving = flights(self.ui, canvas, model.log)
        scene = Scene(self.words, round, table.players, seats, model.name, moving)
        public = canvas.area(0, 0, height=prompt_y - 1 if canvas.height >= 22 else prompt_y)
        pile, log = draw_round(public, scene, size, seated=bool(self._cards))
        pile.on_click(0, 0, pile.width, pile.height, self._draw_or_pass)
        if size and model.choices and model.choices.can_draw and not model.choices.cards:
            pile.centre(pile.height - 1, " D ", "picked strong")

        own = canvas.area(0, prompt_y)
        if canvas.width >= _WIDE and log.height == public.height:
            own = own.area(0, 0, canvas.width - log_width(canvas.width) - 1)
            log = canvas.area(own.width + 1, 0)
        self.draw_log(log)
        self._draw_prompt(own.area(0, 0, height=1), table, round, centred=size is not None)
        line = own.area(0, 1 + hand_rows, height=1)
        if self._cards:
            self._draw_hand(own.area(0, 1, height=hand_rows), size)
            self._draw_advice(line, self._cards[self._chosen], centred=size is not None)
        else:
            line.centre(0, turn.watching(self.words, model, table, round), "faint")

    def _draw_prompt(
        self, canvas: Canvas, table: TableView, round: RoundView, centred: bool
    ) -> None:
        model, end = self.model, canvas.width
        if model.turn_ends is not None and model.online:
            left = max(0, model.turn_ends - self.ui.session.clock())
            minutes, seconds = divmod(math.ceil(left), 60)
            style = "alert" if left <= _HURRY_SECONDS else "faint"
            end = canvas.right(end, 0, f"{minutes}:{seconds:02}", style) - 1
            if left:
                canvas.redraw_in(left % 1 or 1)
        if turn.hold_up(self.words, model):
            return  # The banner says why.
        text = turn.prompt(self.words, model, table, round)
        if model.choices and width_of(text) > end:  # The header says "Your turn" as well.
            text = text.partition(": ")[2] or text
        _draw_sentence(canvas, end, text, "strong" if model.choices else "", centred)

    def _draw_hand(self, canvas: Canvas, size: Size | None) -> None:
        (numbered, *others), new, hand = self._groups(), list(self.model.new_cards), []
        numbers = {index: "0" for group in others for index in group}
        numbers.update(zip(numbered, _NUMBER_KEYS, strict=False))
        for index, card in enumerate(self._cards):
            dull = self.model.choices is not None and index not in numbers
            hand.append(Held(card, numbers.get(index, ""), dull, card in new))
            if card in new:
                new.remove(card)
        draw_hand(canvas, self.words, hand, self._chosen, size, self._play)

    def _draw_advice(self, canvas: Canvas, card: Card, centred: bool) -> None:
        words, model, end, armed = self.words, self.model, canvas.width, self.ui.session.armed
        if model.online and (name := turn.catchable(model)):
            canvas.centre(0, f" {words('catchable', name=name)} (C) ", "alert banner")
            canvas.on_click(0, 0, end, 1, partial(perform, self.ui, "catch"))
            return
        if armed:
            text = words.form("armed", "last" if turn.last_call_is_next(model) else "")
            end = canvas.right(end, 0, text, "loud") - 2
        _draw_sentence(canvas, end, turn.card_does(words, model, card, armed), "", centred)


def _draw_sentence(canvas: Canvas, end: int, text: str, style: str, centred: bool) -> None:
    """It keeps to the left of `end`."""
    line = with_suits(text, style)
    x = min((canvas.width - span_width(line)) // 2, end - span_width(line)) if centred else 0
    canvas.area(0, 0, end).spans(max(0, x), 0, line)
