"""The table during a round."""

import math
from collections.abc import Sequence
from functools import partial

from maumau_protocol import Offline, replies
from maumau_protocol.cards import Card
from maumau_protocol.views import CardNote, Legal, RoundView, TableView

from ..actions import perform
from ..model import in_order
from ..plays import Draft, questions, whole_set
from ..text import turn
from ..tui.canvas import Action, Canvas, span_width
from ..tui.cells import width_of
from ..tui.layer import Key
from .base import Ui
from .drawing.cards import Size, card_size, with_suits
from .drawing.hand import Held, draw_hand, hand_height
from .drawing.motion import flights
from .drawing.people import speech
from .drawing.round_view import draw_round, log_width
from .drawing.scene import Scene
from .log import MainScreen
from .picker import finish_play
from .tips import draw_reminder

_NUMBER_KEYS = "1234567890"
_SIGNS_ON_NUMBER_KEYS = {"+": 1, "-": 6, "!": 8}  # On Czech, French and Belgian keyboards.
_HURRY_SECONDS = 10
_WIDE = 120  # From here on, the log runs down beside the hand.


class TableScreen(MainScreen):
    steady = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cards: list[Card] = []
        self._chosen = 0
        self._legal: Legal | None = None
        self._picked: list[int] = []  # The set that is being put together, in its order.
        self._note: CardNote | None = None  # The server's last word on a set.

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Update):
            self._follow_hand()
        elif isinstance(message, replies.Hint) and message.card in self._cards:
            self._chosen = self._cards.index(message.card)
            self._pick(self._indexes((message.card, *message.more)) if message.more else [])
        elif isinstance(message, replies.Note):
            self._note = message.note

    def _follow_hand(self) -> None:
        """The choice stays on its card, and moves to one that fits when a decision comes."""
        hand, legal = self.model.hand, self.model.choices
        cards = in_order(hand.cards) if hand else []
        if cards != self._cards or legal != self._legal:
            self._picked = []
        if cards != self._cards:
            held = self._cards[self._chosen] if self._cards else None
            near = max(0, min(self._chosen, len(cards) - 1)) if held else 0
            self._cards, self._chosen = cards, cards.index(held) if held in cards else near
        playable = self._playable()
        if legal != self._legal and playable and self._chosen not in playable:
            self._chosen = playable[0]
        self._legal = legal

    def _playable(self) -> list[int]:
        """The cards that have number keys: those that fit, or those that may join the set."""
        offered = self.model.choices.cards if self.model.choices else ()
        if self._picked:
            offered = whole_set(self.model, self._cards[self._picked[0]])
        return [index for index, card in enumerate(self._cards) if card in offered]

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
        numbered, *others = self._groups()
        keys = [
            Key("left", partial(self._step, -1), "choose_card", "←→"),
            Key("right", partial(self._step, 1)),
            Key("up", partial(self._jump, -1), "jump", "↑↓", listed=False),
            Key("down", partial(self._jump, 1)),
            Key("enter", self._play, "play", listed=self.model.takes_moves),
            Key(" ", self._space, self._space_label(), self.words("cap.space")),
        ]
        if self._picked:
            keys.append(Key("escape", partial(self._pick, []), "back", "Esc"))
        numbers: dict[str, Action] = dict.fromkeys(_NUMBER_KEYS, self._repeat_prompt)
        numbers |= {
            n: partial(self._touch, i) for n, i in zip(_NUMBER_KEYS, numbered, strict=False)
        }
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

    def _touch(self, index: int) -> None:
        """A number key or a click plays its card, unless a set is being picked."""
        self._chosen = index
        if self._picked:
            self._space()
        else:
            self._play()

    def _space_label(self) -> str:
        if self._picked:
            return "unpick" if self._chosen in self._picked else "pick"
        return "pick_set" if whole_set(self.model, self._cards[self._chosen])[1:] else ""

    def _space(self) -> None:
        """Pick the chosen card's whole set, and then take single cards out or put them on top."""
        chosen, offer = self._chosen, whole_set(self.model, self._cards[self._chosen])
        if chosen in self._picked:
            self._pick([index for index in self._picked if index != chosen])
        elif self._picked and chosen not in self._playable():
            raise self.ui.failure("refused.not_a_set")
        elif self._picked:
            self._pick([*self._picked, chosen])
        elif offer[1:]:
            self._pick(self._indexes(offer))
        else:
            self._play()

    def _indexes(self, cards: Sequence[Card]) -> list[int]:
        unused: list[Card | None] = list(self._cards)
        for card in cards:
            unused[unused.index(card)] = None
        taken = [index for index, card in enumerate(unused) if card is None]
        return sorted(taken, key=lambda index: cards.index(self._cards[index]))

    def _pick(self, picked: list[int]) -> None:
        """A set begins with a card that fits, and is given up with the last of those."""
        fitting = self.model.choices.cards if self.model.choices else ()
        first = next((index for index in picked if self._cards[index] in fitting), None)
        self._picked = [] if first is None else [first, *(i for i in picked if i != first)]
        self._note = None
        if self._picked:
            self.ui.preview(self._draft().cards)

    def _draft(self) -> Draft:
        return Draft(tuple(self._cards[index] for index in self._picked or [self._chosen]))

    def _note_on_set(self) -> CardNote | None:
        note = self._note
        return note if note and (note.card, *note.more) == self._draft().cards else None

    def _play(self) -> None:
        draft = self._draft()
        finish_play(self.ui, draft, questions(self.model, draft, self._note_on_set()))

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
        moving = flights(self.ui, canvas, model.log, round)
        said = speech(canvas, self.words, model.log, self.ui.session.clock())
        scene = Scene(self.words, round, table.players, seats, model.name, moving, speech=said)
        public = canvas.area(0, 0, height=prompt_y - 1 if canvas.height >= 22 else prompt_y)
        pile, log = draw_round(public, scene, size, seated=bool(self._cards))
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
        top = canvas.area(0, 0, canvas.width - (log.width + 1) * beside)
        draw_reminder(top, own.area(0, 0, own.width - 6, 1), self.ui)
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
        text = self.words("set.picking") if self._picked else text
        if model.choices and width_of(text) > end:  # The header says "Your turn" as well.
            text = text.partition(": ")[2] or text
        _draw_sentence(canvas, end, text, "strong" if model.choices else "", centred)

    def _draw_hand(self, canvas: Canvas, size: Size | None) -> None:
        (numbered, *others), new, hand = self._groups(), list(self.model.new_cards), []
        numbers = {index: "0" for group in others for index in group}
        numbers.update(zip(numbered, _NUMBER_KEYS, strict=False))
        for index, card in enumerate(self._cards):
            dull = self.model.choices is not None and index not in numbers
            tag = self.words("pile.new") if card in new else ""
            if index in self._picked:
                tag = self.words("pile.top" if index == self._picked[-1] else "pile.picked")
            raised = index in (self._picked or numbers)
            hand.append(Held(card, numbers.get(index, ""), dull, tag, raised))
            if card in new:
                new.remove(card)
        draw_hand(canvas, self.words, hand, self._chosen, size, self._touch)

    def _draw_advice(self, canvas: Canvas, card: Card, centred: bool) -> None:
        words, model, end, armed = self.words, self.model, canvas.width, self.ui.session.armed
        if model.online and (name := turn.catchable(model)):
            canvas.centre(0, f" {words('catchable', name=name)} (C) ", "alert banner")
            canvas.on_click(0, 0, end, 1, partial(perform, self.ui, "catch"))
            return
        if armed:
            text = words.form("armed", "last" if turn.last_call_is_next(model) else "")
            end = canvas.right(end, 0, text, "loud") - 2
        text, offer = turn.card_does(words, model, card, armed), whole_set(model, card)
        if self._picked:
            text = turn.set_does(words, model, self._draft().cards, self._note_on_set(), armed)
        if self._picked or offer[1:]:  # The keys' counterpart for the mouse.
            label = words("set.play") if self._picked else words("set.all", count=len(offer))
            x = canvas.right(end, 0, f" {label} ", "picked strong")
            canvas.on_click(x, 0, end - x, 1, self._play if self._picked else self._space)
            end = x - 1
        _draw_sentence(canvas, end, text, "", centred)


def _draw_sentence(canvas: Canvas, end: int, text: str, style: str, centred: bool) -> None:
    """It keeps to the left of `end`."""
    line = with_suits(text, style)
    x = min((canvas.width - span_width(line)) // 2, end - span_width(line)) if centred else 0
    canvas.area(0, 0, end).spans(max(0, x), 0, line)
