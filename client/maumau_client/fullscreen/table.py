"""The table during a round."""

import math
from contextlib import suppress
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.cards import Card
from maumau_protocol.views import RoundView, TableView

from ..actions.action import ActionName
from ..actions.playing import touch_card
from ..actions.table import ACTIONS, perform
from ..failure import Failure
from ..state.hand_choice import NUMBER_KEYS, HandChoice
from ..state.plays import whole_set
from ..text import turn
from ..tui.canvas import Canvas, span_width
from ..tui.cells import width_of
from .drawing.cards import Size, card_size, with_suits
from .drawing.hand import Held, draw_hand, hand_height
from .drawing.motion import flights
from .drawing.people import speech
from .drawing.round_view import draw_round, log_width
from .drawing.scene import Scene
from .log import MainScreen
from .tips import reminder

_HURRY_SECONDS = 10
_WIDE = 120  # From here on, the log runs down beside the hand.


class TableScreen(MainScreen):
    steady = True

    @property
    def _choice(self) -> HandChoice:
        return self.ui.session.choice

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Hint) and self._choice.picked:
            with suppress(Failure):  # The link has just dropped.
                self.ui.preview(self._choice.draft().cards)

    def title(self) -> list[str]:
        return self.table_title(self.model.table)

    def _draw_or_pass(self) -> None:
        perform(self.ui, "pass" if self.model.may_pass else "draw")

    def draw(self, canvas: Canvas) -> None:
        model, size = self.model, card_size(canvas)
        table, round = model.table, model.round
        if table is None or round is None:
            return
        hand_rows = hand_height(size) if self._choice.cards else 0
        prompt_y = max(2, canvas.height - hand_rows - (2 if canvas.height >= 7 else 1))
        seats = {seat.name: seat for seat in table.seats}
        moving = flights(self.ui, canvas, model.log, round)
        said = speech(canvas, self.words, model.log, self.ui.session.clock())
        scene = Scene(self.words, round, table.players, seats, model.name, moving, speech=said)
        public = canvas.area(0, 0, height=prompt_y - 1 if canvas.height >= 22 else prompt_y)
        pile, log = draw_round(public, scene, size, seated=bool(self._choice.cards))
        pile.on_click(0, 0, pile.width, pile.height, self._draw_or_pass)
        if size and model.choices and model.choices.can_draw and not model.choices.cards:
            pile.centre(pile.height - 1, " D ", "picked strong")

        own = canvas.area(0, prompt_y)
        beside = log.height == public.height  # The log lies beside the table.
        if canvas.width >= _WIDE and beside:
            own = own.area(0, 0, canvas.width - log_width(canvas.width) - 1)
            log = canvas.area(own.width + 1, 0)
        self.draw_log(log)
        self._draw_prompt(own.area(0, 0, height=1), table, round, centred=size is not None)
        if due := reminder(self.ui):
            own.area(0, 0, own.width - 6, 1).cover("announcement").centre(0, self.words(due))
        line = own.area(0, 1 + hand_rows, height=1)
        if self._choice.cards:
            self._draw_hand(own.area(0, 1, height=hand_rows), size)
            self._draw_advice(
                line, self._choice.cards[self._choice.chosen], centred=size is not None
            )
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
        if turn.why_stopped(self.words, model):
            return  # The banner says why.
        text = turn.prompt(self.words, model, table, round)
        if self._choice.picked:
            text = self.words("set.picking")
        elif model.choices and width_of(text) > end:  # The header says "Your turn" as well.
            text = turn.what_to_do(self.words, model, round, model.choices)
        style = "loud" if model.twin else "strong" if model.choices or model.is_next else ""
        _draw_sentence(canvas, end, text, style, centred)

    def _draw_hand(self, canvas: Canvas, size: Size | None) -> None:
        (numbered, *others), new, hand = self._choice.groups(), list(self.model.new_cards), []
        numbers = {index: "0" for group in others for index in group}
        numbers.update(zip(numbered, NUMBER_KEYS, strict=False))
        if twin := self.model.twin:
            numbers[self._choice.cards.index(twin)] = ACTIONS["jump_in"].key.upper()
        for index, card in enumerate(self._choice.cards):
            dull = self.model.choices is not None and index not in numbers
            tag = self.words("pile.new") if card in new else ""
            if index in self._choice.picked:
                tag = self.words("pile.top" if index == self._choice.picked[-1] else "pile.picked")
            raised = index in (self._choice.picked or numbers)
            hand.append(Held(card, numbers.get(index, ""), dull, tag, raised))
            if card in new:
                new.remove(card)
        draw_hand(canvas, self.words, hand, self._choice.chosen, size, partial(touch_card, self.ui))

    def _draw_advice(self, canvas: Canvas, card: Card, centred: bool) -> None:
        words, model, end, armed = (
            self.words,
            self.model,
            canvas.width,
            self.ui.session.call_with_card,
        )
        if model.online and (name := turn.catchable(model)):
            canvas.centre(0, f" {words('catchable', name=name)} (C) ", "alert banner")
            canvas.on_click(0, 0, end, 1, partial(perform, self.ui, "catch"))
            return
        if armed:
            text = words.form("armed", "last" if turn.last_call_is_next(model) else "")
            end = canvas.right(end, 0, text, "loud") - 2
        text, offer = turn.card_does(words, model, card, armed), whole_set(model, card)
        if self._choice.picked:
            text = turn.set_does(
                words, model, self._choice.draft().cards, self._choice.note_on_set(), armed
            )
        if self._choice.picked or offer[1:]:  # The keys' counterpart for the mouse.
            label = words("set.play") if self._choice.picked else words("set.all", count=len(offer))
            x = canvas.right(end, 0, f" {label} ", "picked strong")
            action: ActionName = "play" if self._choice.picked else "pick_set"
            canvas.on_click(x, 0, end - x, 1, partial(perform, self.ui, action))
            end = x - 1
        _draw_sentence(canvas, end, text, "", centred)


def _draw_sentence(canvas: Canvas, end: int, text: str, style: str, centred: bool) -> None:
    """Draw one line of text that stays to the left of column `end`."""
    line = with_suits(text, style)
    x = min((canvas.width - span_width(line)) // 2, end - span_width(line)) if centred else 0
    canvas.area(0, 0, end).spans(max(0, x), 0, line)
