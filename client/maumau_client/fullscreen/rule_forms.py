"""The forms for a table's rules and for a new tournament."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import lru_cache, partial
from typing import Any

from maumau_protocol import requests
from maumau_protocol.rules import CHOICES, TEXT_RULES, Rules, RuleValue, is_allowed
from maumau_protocol.rules.rule_editing import is_playable, with_rule
from maumau_protocol.rules.shorthand import cards_meant, with_shorthand
from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..actions.hosting import TURN_SECONDS
from ..actions.table import ACTIONS
from ..failure import Failure
from ..storage.saved_games import Game
from ..text import rules, stakes, tournaments
from ..tui.canvas import Canvas, Line
from ..tui.dialogs import Question
from ..tui.form import Form, Row, choice_row
from ..tui.layer import Key
from .base import Screen, Ui
from .card_editor import CardEditor
from .drawing.cards import with_suits

_MATCH_ROUNDS = (0, 1, 2, 3, 5, 7, 10, 15, 20)
_MATCH_POINTS = (0, 50, 100, 101, 150, 200, 300, 500)
_ARGUED_ABOUT = ("play_after_penalty", "call_penalty")  # On the first page, after the cards' own.
_CALL_SECONDS = (0, 1, 2, 3, 5, 10)


def _matters(game: Rules, name: str) -> bool:
    needs = {"last_call_word": game.last_call, "after_draw": game.play_drawn_card}
    if not needs.get(name, True):
        return False
    return game.call != "off" or name == "call" or "call" not in name


@lru_cache(maxsize=256)
def _possible(game: Rules, name: str) -> Sequence[RuleValue]:
    """The values that leave the game playable. Long ranges of numbers clash with nothing."""
    if len(choices := CHOICES[name]) > 5:
        return choices
    return [held for held in choices if is_playable(with_rule(game, name, held))]


class _GameForm(Screen, Form):
    """A form with a choice of game. The key for yes confirms it, on every row of every page."""

    confirm_label: str

    def confirm(self) -> None:
        raise NotImplementedError

    def coloured(self, text: str, style: str = "") -> Line:
        return with_suits(text, style)

    def keys(self) -> list[Key]:
        *keys, back = super().keys()
        yes = Key(self.words.typed("yes")[0], self._confirm_as_shown, self.confirm_label)
        return [*keys, yes, Key("y", self._confirm_as_shown), back]

    def _confirm_as_shown(self) -> None:
        """Confirm the form.

        In the list of games, first choose the one under the cursor. If that is a group, only open
        it.
        """
        if (row := self.chosen_row()).is_option and row.open:
            row.open()
        if not self.chosen_row().is_option:
            self.confirm()

    def game_row(self, now: Settings, chosen: Callable[[Settings], None]) -> Row:
        def choose(game: Game, pages: int) -> None:
            if game.problem:
                raise Failure(game.problem)
            chosen(game.settings)
            for _ in range(pages):
                self.turn_back()

        def row(game: Game, pages: int = 1) -> Row:
            words, played = self.words.at(game.settings.rules), game.settings.rules
            about = words("games.broken") if game.problem else rules.about(words, played)
            label, remark = title(game), game.problem or about
            if game.path and sum(title(other) == label for other in first) > 1:
                label = f"{label} ({game.path.name})"
            return Row(
                label, about, open=partial(choose, game, pages), remark=remark, is_option=True
            )

        def group_row(group: str, games: list[Game]) -> Row:
            label, titles = self.words(f"games.{group}"), ", ".join(map(title, games))
            page = partial(self.turn_to, label, lambda: [row(game, 2) for game in games], name)
            return Row(f"{label} ›", titles, open=page, remark=titles, is_option=True)

        def list_games() -> None:
            first[:], groups = self.ui.games.grouped(now)
            rows, at = [row(game) for game in first], name
            for group, games in groups.items():
                rows.append(group_row(group, games))
                at = rows[-1].label if name in map(title, games) else at
            self.turn_to(self.words("title.games"), lambda: rows, at)

        first: list[Game] = []  # Those that are in no group. They are read when the list opens.
        title = self.ui.games.title
        name, about = rules.preset(self.words, now.rules), rules.about(self.words, now.rules)
        return Row(self.words("form.game"), name, open=list_games, remark=about)


class RulesForm(_GameForm):
    confirm_label = "apply"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._before = self.model.table.settings if self.model.table else Settings()
        self.settings = replace(self._before, **ui.session.unapplied)
        self.turn_to(self.words("title.settings"), self._first_page)

    def keys(self) -> list[Key]:
        """Q asks about the edits, where it would quit and drop them."""
        keys = super().keys()
        if self._changes():
            keys.append(Key("q", self.close))
        return keys

    def _set(self, name: str, value: Any) -> None:
        self.settings = replace(self.settings, **{name: value})

    def _take_game(self, game: Settings) -> None:
        self.settings = game

    def _first_page(self) -> list[Row]:
        words, now = self.words, self.settings
        cards = CardEditor(self, words, lambda: self.settings.rules, partial(self._set, "rules"))
        special = " ".join(rules.special_cards(words, now.rules)) or words("rank.none")
        length = rules.match_length(words, now.match_rounds, now.match_points, now.rules.at_limit)
        return [
            self.game_row(now, self._take_game),
            *(
                self._card_switch(name, held)
                for name, held in rules.card_switches(now.rules).items()
            ),
            *(self._rule(name) for name in _ARGUED_ABOUT if _matters(now.rules, name)),
            Row(words("form.cards"), "", open=cards.open, remark=special),
            self._figure("turn_seconds", TURN_SECONDS, partial(rules.turn_time, words)),
            self._page_row("form.match", length, self._match_page),
            self._page_row("form.more", "", self._more_page),
        ]

    def _card_switch(self, name: str, held: bool) -> Row:
        game, words = self.settings.rules, self.words

        def choose(value: bool) -> None:
            self._set("rules", with_shorthand(game, name, value))

        row = choice_row(
            words(f"rule.{name}"), (False, True), held, choose, partial(words.form, "value")
        )
        remark = words(f"switch.{name}", cards=rules.any_of(words, cards_meant(game, name)))
        return row._replace(
            changed=held != rules.card_switches(self._before.rules).get(name), remark=remark
        )

    def _page_row(self, key: str, text: str, rows: Callable[[], Iterable[Row]]) -> Row:
        label = self.words(key)
        return Row(label, text, open=partial(self.turn_to, label, lambda: list(rows())))

    def _figure(self, name: str, usual: Sequence[float], show: Callable[[Any], str]) -> Row:
        held, before = getattr(self.settings, name), getattr(self._before, name)
        label, choices = self.words(f"form.{name}"), sorted({*usual, before, held})
        row = choice_row(label, choices, held, partial(self._set, name), show)
        return row._replace(changed=held != before)

    def _match_page(self) -> Iterator[Row]:
        for name, usual in (("match_rounds", _MATCH_ROUNDS), ("match_points", _MATCH_POINTS)):
            row = self._figure(name, usual, lambda limit: self.words("limit", count=limit))
            yield row._replace(remark=self.words("form.new_match"))
        yield from map(self._rule, rules.topics(self.words)["match"])

    def _more_page(self) -> Iterator[Row]:
        for topic, names in rules.topics(self.words).items():
            if names and topic != "match":
                labels = ", ".join(row.label for row in self._topic_page(topic))
                yield self._page_row(f"topic.{topic}", labels, partial(self._topic_page, topic))

    def _topic_page(self, topic: str) -> Iterator[Row]:
        names = rules.topics(self.words)[topic]
        yield from (self._rule(name) for name in names if _matters(self.settings.rules, name))
        if topic == "call" and self.settings.rules.call != "off":
            yield self._figure("call_seconds", _CALL_SECONDS, "{:g} s".format)

    def _rule(self, name: str) -> Row:
        game, label = self.settings.rules, self.words(f"rule.{name}")
        held = getattr(game, name)

        def choose(value: RuleValue) -> None:
            self._set("rules", with_rule(game, name, value))

        def answered(text: str | None) -> None:
            if text is not None and is_allowed(name, tidy(text)):
                choose(tidy(text))

        def ask() -> None:
            self.ui.open(Question(self.ui, label, answered, "", held, limit=TEXT_RULES[name][-1]))

        if name in TEXT_RULES:
            row = Row(label, held, open=ask)
        else:
            show = partial(rules.value, self.words, name)
            row = choice_row(label, _possible(game, name), held, choose, show)
        return row._replace(changed=held != getattr(self._before.rules, name))

    def _changes(self) -> dict[str, Any]:
        held = {field.name: getattr(self.settings, field.name) for field in fields(self.settings)}
        return {name: now for name, now in held.items() if now != getattr(self._before, name)}

    def confirm(self) -> None:
        if problem := rules.impossible(self.words, self.settings):
            raise Failure(problem)
        if question := stakes.before_new_settings(self.words, self.model, self.settings):
            self.ui.confirm(question, self._apply)
        else:
            self._apply()

    def _apply(self) -> None:
        if changes := self._changes():
            if refusal := ACTIONS["rules"].refusal(self.ui.session):
                raise self.ui.failure(refusal)
            self.ui.send(self.ui.session.adjustment(**changes))
            self.ui.close(self)
        else:
            self._discard()

    def _discard(self) -> None:
        self.ui.session.unapplied = {}
        self.ui.close(self)

    def close(self) -> None:
        if self._changes():
            self.ui.choose(self.words("form.unsaved"), {"yes": self.confirm, "no": self._discard})
        else:
            self._discard()

    def make_way(self) -> None:
        self.ui.session.unapplied = changes = self._changes()
        if changes:
            self.ui.tell(self.words("form.kept"), "loud")


class TournamentForm(_GameForm):
    confirm_label = "open_it"
    stays = True

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._plan = ui.session.tournament_plan()
        self.turn_to(self.words("title.tournament"), lambda: list(self._rows()))

    def _set(self, name: str, value: Any) -> None:
        self._plan = replace(self._plan, **{name: value})

    def _row(self, name: str, choices: Sequence[Any], show: Callable[[Any], str] = str) -> Row:
        label, held = self.words(f"plan.{name}"), getattr(self._plan, name)
        ranking = tournaments.ranking(self.words, self._plan.format, self._plan.rules)
        row = choice_row(label, choices, held, partial(self._set, name), show)
        return row._replace(remark=ranking)

    def _duration(self) -> str:
        plan, model = self._plan, self.model
        tables = model.lobby.tables if model.lobby else (model.table,) if model.table else ()
        people = sum(not seat.bot for table in tables for seat in table.seats)
        people += len(model.lobby.people) if model.lobby else 0
        stages = plan.stages if plan.format == "league" else 0
        # From a table, the player cannot see how many sit at the others.
        players = max(people, 2 * plan.table_size)
        return tournaments.duration(self.words, plan.table_size, plan.rounds, stages, players)

    def draw(self, canvas: Canvas) -> None:
        canvas.put(0, canvas.height - 1, self._duration(), "strong")
        super().draw(canvas.area(0, 0, height=canvas.height - 1))

    def _rows(self) -> Iterator[Row]:
        words, plan = self.words, self._plan
        yield self.game_row(Settings(plan.rules), lambda game: self._set("rules", game.rules))
        yield self._row("format", requests.TOURNAMENT_FORMATS, partial(words.form, "format"))
        yield self._row("table_size", range(2, 13))
        yield self._row("rounds", range(1, 21))
        if plan.format == "league":
            yield self._row("stages", range(1, 11))
            levels = (None, *requests.BOT_LEVELS)
            yield self._row("bots", levels, lambda x: words(f"level.{x}" if x else "value.False"))

    def confirm(self) -> None:
        plan = self._plan
        self.ui.send(plan if plan.format == "league" else replace(plan, bots=None))
        self.close()
