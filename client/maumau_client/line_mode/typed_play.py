"""A play as it is typed: its cards on one line, and its wish, demand or swap there or the next."""

from typing import NamedTuple

from ..actions.mode import Mode
from ..state.plays import Draft, Option, options, questions, whole_set
from .typed_cards import CardReader, Typed

_OPTIONS_NAMED = 14


class _Unfinished(NamedTuple):
    """A play that waits for the answers to its questions."""

    draft: Draft
    questions: list[str]
    decision: int


class TypedPlay:
    def __init__(self, mode: Mode) -> None:
        self.cards = CardReader(mode.words)
        self._mode = mode
        self._unfinished: _Unfinished | None = None

    def _waiting(self) -> _Unfinished | None:
        round, waiting = self._mode.session.model.round, self._unfinished
        return waiting if waiting and round and round.decision == waiting.decision else None

    def _options(self, draft: Draft, field: str) -> list[Option]:
        return options(self._mode.words, self._mode.session.model, draft, field)

    def open_options(self) -> list[Option]:
        """The answers to the question that is waiting, if one is."""
        waiting = self._waiting()
        return self._options(waiting.draft, waiting.questions[0]) if waiting else []

    def repeat_question(self) -> bool:
        """Ask the waiting question again. Returns False if there is none."""
        if waiting := self._waiting():
            self._go_on(waiting)
        return waiting is not None

    def answer(self, line: str, calls: tuple[str, ...]) -> bool:
        """Take the line as the answer to the waiting question. Returns whether it was one."""
        waiting = self._waiting()
        return waiting is not None and self._answer(waiting, *self.cards.answer(line, calls))

    def play(self, typed: Typed, only_asks: bool) -> None:
        model, cards = self._mode.session.model, typed.cards
        draft = Draft(whole_set(model, cards[0]) if typed.whole else cards, typed.call)
        decision = model.round.decision if model.round else 0
        waiting = _Unfinished(draft, questions(model, draft), decision)
        if only_asks:
            self._mode.preview(draft.cards)
        elif typed.rest and not waiting.questions:
            self._play_with_unasked_answer(draft, typed.rest)
        elif not (typed.rest and self._answer(waiting, typed.rest, call=False)):
            self._go_on(waiting)

    def _play_with_unasked_answer(self, draft: Draft, rest: str) -> None:
        """Send a play with a choice that was not asked for. The server takes or refuses it."""
        for field in ("wish", "swap_with", "demand"):
            if option := self.cards.option(rest, field, self._options(draft, field)):
                self._mode.play(draft._replace(**{field: option.value}))
                return
        if not self._mode.session.model.choices:
            raise self._mode.failure("refused.not_your_turn")
        if self.cards.card(rest):
            raise self._mode.failure("refused.not_a_set")
        raise self._mode.failure("plain.no_such", text=rest)

    def _answer(self, waiting: _Unfinished, answer: str, call: bool) -> bool:
        draft, (field, *later), decision = waiting
        if option := self.cards.option(answer, field, self._options(draft, field)):
            draft = draft._replace(call=draft.call or call, **{field: option.value})
            self._go_on(_Unfinished(draft, later, decision))
        return option is not None

    def _go_on(self, waiting: _Unfinished) -> None:
        """Ask the next question, or make the play."""
        self._unfinished = waiting if waiting.questions else None
        if not waiting.questions:
            self._mode.play(waiting.draft)
            return
        field = waiting.questions[0]
        ways = [
            f"{o.key} {o.label} ({o.remark})" if field == "swap_with" else o.label
            for o in self._options(waiting.draft, field)[:_OPTIONS_NAMED]
        ]
        self._mode.tell(self._mode.words(f"plain.which.{field}", options=", ".join(ways)))
