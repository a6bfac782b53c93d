"""The table during a round."""

import math
from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.cards import Card
from maumau_protocol.views import Legal, RoundView, TableView

from ...model import in_order
from ...phrases import turn
from ..base import Key, Ui
from ..widgets.canvas import Canvas
from ..widgets.cards import (
    Held,
    Size,
    card_size,
    draw_hand,
    draw_small_hand,
    with_suits,
)
from ..widgets.round_view import Scene, draw_round
from .main_screen import MainScreen, ReactionMenu
from .players import PlayersDialog
from .wish import WishPicker

_NUMBER_KEYS = "1234567890"
_SIGNS_ON_NUMBER_KEYS = {"+": 1, "-": 6, "!": 8}  # Czech, French and Belgian.
_HURRY_SECONDS = 10


class TableScreen(MainScreen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cards: list[Card] = []
        self._chosen = 0
        self._legal: Legal | None = None

    def received(self, message: replies.Reply) -> None:
        if isinstance(message, replies.Update):
            self._follow_hand()
        elif isinstance(message, replies.Hint):
            self.ui.notify(turn.hint(self.words, message), "strong")
            if message.card in self._cards:
                self._chosen = self._cards.index(message.card)

    def _follow_hand(self) -> None:
        """The choice stays on its card, and moves to one that fits when a decision comes."""
        hand, legal = self.model.hand, self.model.legal
        cards = in_order(hand.cards) if hand else []
        if cards != self._cards:
            held = self._cards[self._chosen] if self._cards else None
            near = max(0, min(self._chosen, len(cards) - 1)) if self._cards else 0
            self._cards, self._chosen = cards, cards.index(held) if held in cards else near
        playable = self._playable()
        if legal != self._legal and playable and self._chosen not in playable:
            self._chosen = playable[0]
        self._legal = legal

    def _playable(self) -> list[int]:
        legal = self.model.legal
        return [index for index, card in enumerate(self._cards) if legal and card in legal.cards]

    def title(self) -> list[str]:
        return self.table_title(self.model.table) if self.model.table else []

    def keys(self) -> list[Key]:
        ui, model, keys = self.ui, self.model, []
        players = Key("p", lambda: ui.open(PlayersDialog(ui)), "players", listed=not self._cards)
        if not self._cards:
            if model.table and not model.seat and not model.table.stage:
                keys.append(Key("j", partial(ui.send, requests.Join(model.table.name)), "sit"))
            return [*keys, players, *self.common_keys("talk", "lobby")]

        rules = model.table.settings.rules if model.table else None
        passing = model.legal is not None and model.legal.can_pass
        catching = turn.catchable(model) is not None
        keys += [
            Key("left", partial(self._step, -1), "choose", "←→"),
            Key("right", partial(self._step, 1)),
            Key("up", partial(self._jump, -1)),
            Key("down", partial(self._jump, 1)),
            Key("enter", lambda: self._play(self._chosen), "play"),
            Key(" ", lambda: self._play(self._chosen)),
            Key("d", self._draw_or_pass, "pass" if passing else "draw"),
            Key("m", ui.session.call, "call" if rules and rules.call != "off" else ""),
            Key("c", partial(ui.send, requests.Catch()), "catch" if catching else ""),
            Key("h", partial(ui.send, requests.AskHint()), "hint" if model.welcome.hints else ""),
            players,
        ]
        numbered = zip(_NUMBER_KEYS, self._playable(), strict=False)
        keys += [Key(number, partial(self._play, index)) for number, index in numbered]
        # Some keyboards have a reaction's sign where others have a card's number.
        for sign, number in _SIGNS_ON_NUMBER_KEYS.items():
            if len(self._playable()) >= number:
                keys.append(Key(sign, partial(self._offer_reaction, sign)))
        return keys + self.common_keys()

    def _offer_reaction(self, sign: str) -> None:
        self.ui.open(ReactionMenu(self, sign))

    def _step(self, step: int) -> None:
        self._chosen = (self._chosen + step) % len(self._cards)

    def _jump(self, step: int) -> None:
        def distance(index: int) -> int:
            return (step * (index - self._chosen) - 1) % len(self._cards)

        self._chosen = min(self._playable(), key=distance, default=self._chosen)

    def _play(self, index: int) -> None:
        self._chosen, card, legal = index, self._cards[index], self.model.legal
        if legal and card in legal.need_wish:
            self.ui.open(WishPicker(self.ui, card))
        else:
            self.ui.session.play(card)

    def _draw_or_pass(self) -> None:
        legal, session = self.model.legal, self.ui.session
        if legal and legal.can_pass:
            session.pass_()
        else:
            session.draw()

    def draw(self, canvas: Canvas) -> None:
        model, size = self.model, card_size(canvas)
        table, round = model.table, model.round
        if table is None or round is None:
            return
        hand_rows = (size.height + 2 if size else 1) if self._cards else 0
        line_rows = 1 if canvas.height >= 7 else 0
        prompt_y = max(2, canvas.height - hand_rows - line_rows - 1)
        seats = {seat.name: seat for seat in table.seats}
        scene = Scene(round, table.players, seats, model.log, model.name)
        public = canvas.area(0, 0, height=prompt_y - (canvas.height >= 19))
        if pile := draw_round(public, self.words, scene, size):
            pile.on_click(0, 0, pile.width, pile.height, self._draw_or_pass)
        self._draw_prompt(canvas.area(0, prompt_y, height=1), table, round)
        line = canvas.area(0, prompt_y + 1 + hand_rows, height=1)
        if self._cards:
            self._draw_hand(canvas.area(0, prompt_y + 1, height=hand_rows), size)
            self._draw_advice(line, table, round)
        else:
            line.put(0, 0, self.words("dealt_in_next" if model.seat else "watching"), "faint")

    def _draw_prompt(self, canvas: Canvas, table: TableView, round: RoundView) -> None:
        model, end = self.model, canvas.width
        if model.turn_ends is not None and model.online:
            left = max(0, model.turn_ends - self.ui.session.clock())
            minutes, seconds = divmod(math.ceil(left), 60)
            style = "alert" if left <= _HURRY_SECONDS else "faint"
            end = canvas.right(end, 0, f"{minutes}:{seconds:02}", style) - 1
            if left:
                self.ui.redraw_in(left % 1 or 1)
        text = turn.prompt(self.words, model, table, round)
        canvas.area(0, 0, end).spans(0, 0, with_suits(text, "strong" if model.legal else ""))

    def _draw_hand(self, canvas: Canvas, size: Size | None) -> None:
        playable, new, hand = self._playable(), list(self.model.new_cards), []
        numbers = dict(zip(playable, _NUMBER_KEYS, strict=False))
        for index, card in enumerate(self._cards):
            dull = self.model.legal is not None and index not in playable
            hand.append(Held(card, numbers.get(index, ""), index in playable, dull, card in new))
            if card in new:
                new.remove(card)
        if size:
            draw_hand(canvas, self.words, hand, self._chosen, size, self._play)
        else:
            draw_small_hand(canvas, self.words, hand, self._chosen, self._play)

    def _draw_advice(self, canvas: Canvas, table: TableView, round: RoundView) -> None:
        words, model, end = self.words, self.model, canvas.width
        if name := turn.catchable(model):
            canvas.put(0, 0, f" {words('catchable', name=name)} (C) ", "alert banner")
            canvas.on_click(0, 0, end, 1, partial(self.ui.send, requests.Catch()))
            return
        if self.ui.session.armed:
            end = canvas.right(end, 0, words("armed"), "loud") - 2
        text = turn.card_does(words, model, table, round, self._cards[self._chosen])
        canvas.area(0, 0, end).spans(0, 0, with_suits(text))
