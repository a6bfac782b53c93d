"""What line mode says: each message, and each thing that can be asked about, as sentences."""

from collections.abc import Iterator
from dataclasses import replace

from maumau_protocol import Offline, events, replies
from maumau_protocol.views import Legal, TableView

from ..state.model import Entry, by_place, moves_my_hand, name_at, sheet_rounds
from ..state.session import News, Session
from ..text import party, rules, situation, tournaments, turn
from ..text.log import describe
from ..text.words import Words

_LINES_LISTED = 20


class Narrator:
    def __init__(self, session: Session, words: Words) -> None:
        self._session = session
        self._model = session.model
        self._words = words
        self.with_bot = False  # A replay also tells what a bot would have played.
        self._begin()

    def _begin(self) -> None:
        """Forget what was last said, which is kept so that nothing is needlessly repeated."""
        self._table_id: int | None = -1
        self._prompt: object = None
        self._tournament: tuple[int, str] | None = None
        self._last: dict[str, object] = {}

    def _changed(self, topic: str, now: object) -> bool:
        before, self._last[topic] = self._last.get(topic), now
        return now != before

    def narrate(self, message: replies.Reply | Offline, news: News) -> Iterator[str]:
        words, model, entries = self._words, self._model, news.entries
        match message:
            case Offline():
                yield (
                    words("goodbye") if model.finale else words.form("plain.offline", message.code)
                )
            case replies.Welcome():
                if is_new := news.new_server:
                    self._begin()
                yield words("plain.welcome" if is_new else "plain.online", name=model.name)
                self._prompt = None
                if is_new and self._session.options.serve:
                    yield from party.how_to_join(words, self._session)
                if not message.saving:
                    yield words("notice.saving_stopped")
            case replies.Update():
                yield from self._update(entries)
                return
            case replies.Lobby() if self._table_id is not None and not self._session.arriving:
                self._table_id = self._prompt = None
                yield from situation.look(words, self._session)
            case replies.Note(note=note):
                yield turn.set_does(words, model, (note.card, *note.more), note)
            case replies.Scores() if not news.was_fetched:  # Solo asks after each round.
                if not model.round:
                    yield from party.solo_standing(words, model)
            case replies.Scores():
                yield from self._scores(message)
            case replies.Rounds():
                for info in message.rounds[:_LINES_LISTED]:
                    yield words(
                        "plain.round", number=info.record, table=info.table, winner=info.winner
                    )
                if not message.rounds:
                    yield words("nothing_yet")
            case replies.Replay():
                yield from self._replay(message)
            case replies.Tournament():
                yield from self._tournament_news(message)
            case replies.Party():
                yield from self._party_news(message)
            case replies.Standby():
                yield party.standby(words, message.name)
        yield from self._log(entries)

    def _party_news(self, now: replies.Party) -> Iterator[str]:
        words, me = self._words, self._model.name
        if now.title and self._changed("title", now.title):
            yield words("server.party", title=now.title)
        if me in now.organisers and not self._session.options.solo and self._changed("role", True):
            yield words("plain.organiser")

    def _tournament_news(self, tournament: replies.Tournament) -> Iterator[str]:
        words, model = self._words, self._model
        state = tournaments.tournament_state(words, tournament, model.name)
        starts_it = tournament.opener == model.name or model.is_organiser
        # Only whoever waits to start it needs to hear of each entry.
        counted = tournament if starts_it else replace(tournament, entrants=())
        news = tournament.number, tournaments.tournament_state(words, counted)
        is_new = self._tournament is None or self._tournament[0] != tournament.number
        if news != self._tournament:
            self._tournament = news
            if not str(self._prompt).startswith(state):  # The final's table names the champion too.
                yield state
            if tournament.champion and model.table and model.table.stage:
                self._prompt = situation.waiting_for(words, self._session)
                yield words("waiting.go_back.spoken")
            own = tournaments.league_lines(words, tournament).get(model.name)
            if own and (tournament.champion or len(tournament.stages) > 1):
                yield words("plain.standing", standing=own)
        if self._changed("may_enter", model.may_enter) and model.may_enter:
            yield words("plain.may_enter")
        if is_new and tournament.state == "open" and tournament.opener == model.name:
            yield words("plain.may_start")
        busy = starts_it and not tournament.waiting and tournament.mid_round
        if self._changed("mid_round", busy) and busy:
            yield f"{tournaments.mid_round(words, tournament)} {words('plain.start_or_wait')}"
        # A table finishes before the tournament says who is through, and may be closed by then.
        was_in = self._last.get("entered")
        if self._changed("entered", model.in_tournament) and model.in_tournament:
            yield words("tournament.entered")
        if was_in and not model.in_tournament and tournament.state == "running":
            at_finished_table = (
                situation.waiting_for(words, self._session) if model.may_go_back else None
            )
            if (out := at_finished_table or words("waiting.out")) != self._prompt:
                self._prompt = out
                yield out
        elif (
            model.table and model.table.stage and not model.round and tournament.state == "running"
        ):
            prompt = situation.waiting_for(words, self._session)
            if prompt and prompt != self._prompt:
                self._prompt = prompt
                yield prompt

    def _log(self, entries: list[Entry]) -> Iterator[str]:
        for entry in entries:
            if told := describe(self._words, entry, self._model.name):
                yield told.text

    def _update(self, entries: list[Entry]) -> Iterator[str]:
        words, model = self._words, self._model
        if not (table := model.table):
            return
        if table.id != self._table_id:
            self._table_id = table.id
            self._last["settings"] = None
            entries = entries[-_LINES_LISTED:]
            yield words("plain.table", name=table.name)
        yield from self._log(entries)
        if self._changed("settings", table.settings):
            yield rules.summary(words, table.settings)
        if self._changed("pace", table.bot_delay) and table.bot_delay is not None:
            yield words("plain.pace", seconds=table.bot_delay)
        kinds = {type(entry.what) for entry in entries}
        if events.RoundEnded in kinds:
            yield from self._result(table)
        is_new_hand = events.RoundBegan in kinds or any(moves_my_hand(model, e) for e in entries)
        if is_new_hand and not model.legal:
            yield situation.hand(words, self._session)
        if self._changed("catchable", name := turn.catchable(model)) and name:
            yield words("catchable", name=name)
        if self._changed("twin", model.twin) and model.twin:
            yield words("turn.jump_in.spoken", card=words.card(model.twin))
        if self._changed("next", model.is_next) and model.is_next:
            yield words("turn.you_are_next")
        if self._changed("moves_to", model.moves_to) and model.moves_to and model.round:
            yield words("waiting.moves_to.later", table=model.moves_to)

        stood_in = model.stood_in
        prompt: object = situation.waiting_for(words, self._session)
        if model.round:
            prompt = stood_in or (model.round.decision if model.choices else None)
        if model.round and model.round.phase == "drawn" and model.legal == Legal(can_pass=True):
            if prompt != self._prompt:
                yield words("turn.drawn_misfit")
        elif prompt != self._prompt and prompt is not None:
            if stood_in and model.round:
                yield words("plain.stand_in")
            else:
                yield from situation.look(words, self._session)
        self._prompt = prompt

    def _result(self, table: TableView) -> Iterator[str]:
        words, result = self._words, table.result
        if result is None:
            return
        for name, hand, points in zip(table.players, result.hands, result.points, strict=False):
            if hand:
                left = {"name": name, "cards": situation.card_list(words, hand), "count": points}
                yield words.form("plain.left_with", table.settings.rules.score, **left)
        if names := [name_at(table.players, seat) for seat in result.places]:
            order = ", ".join(f"{words.place(n)} {name}" for n, name in enumerate(names, 1))
            yield words("plain.places", places=order, loser=names[-1])
        yield from party.stars_won(words, table, self._model.name)
        if table.winners and not table.stage:
            yield party.why_won(words, table)
        for line in table.sheet[-1:]:
            yield from turn.sheet_news(words, line)
        yield from self.players()

    def players(self) -> Iterator[str]:
        words, model = self._words, self._model
        seats = model.table.seats if model.table else ()
        for seat in seats if model.round else by_place(seats):
            notes = turn.seat_notes(words, model, seat)
            if held := turn.cards_held(model, seat.name):
                notes.append(words.cards(held))
            name = f"{seat.name} ({', '.join(notes)})" if notes else seat.name
            name = f"{seat.place}. {name}" if seat.place else name
            yield words.form(
                "plain.seat", model.rules.score, name=name, wins=seat.wins, points=seat.points
            )

    def sheet(self) -> Iterator[str]:
        words, table = self._words, self._model.table
        for line, scored in sheet_rounds(table) if table else ():
            yield turn.sheet_round(words, line, scored)
        yield from self.players()

    def tournament(self) -> Iterator[str]:
        words, tournament = self._words, self._model.tournament
        yield tournaments.tournament_state(words, tournament, self._model.name)
        if tournament is None:
            return
        yield tournaments.tournament_plan(words, tournament)
        yield tournaments.tournament_ranking(words, tournament)
        yield from filter(
            None,
            [tournaments.not_entered(words, tournament), tournaments.mid_round(words, tournament)],
        )
        yield from tournaments.league_lines(words, tournament).values()
        if tournament.places and tournament.format != "league":
            yield tournaments.place_list(words, tournament)
        yield from tournaments.ties(words, tournament, self._model.name)
        if not tournament.stages:
            yield ", ".join(tournament.entrants)
            return
        stage = tournament.stages[-1]
        yield tournaments.stage_title(words, len(tournament.stages), stage, tournament)
        for heat in stage.heats:
            seats = [
                words("plain.seat", name=s.name, wins=s.wins, points=s.points)
                for s in heat.standings
            ]
            yield f"{tournaments.heat_title(words, heat, tournament.rounds)}. {' '.join(seats)}"

    def _scores(self, scores: replies.Scores) -> Iterator[str]:
        words = self._words
        solo = self._session.options.solo
        info, evening = scores.party, words("scores.today" if solo else "scores.evening")
        if info and (info.title or any(other.number > info.number for other in scores.parties)):
            evening = party.title(info)
        for title, board in (
            (evening, scores.evening),
            (words("scores.all_time"), scores.all_time),
        ):
            yield f"{title}:" if board else f"{title}: {words('nothing_yet')}"
            for number, s in enumerate(board, 1):
                if number > _LINES_LISTED and s.name != scores.you:
                    continue
                figures = {"stars": s.stars, "wins": s.wins, "rounds": s.rounds, "points": s.points}
                name = f"{s.place}. {s.name}" if s.place else party.scorer(words, s)
                line = words("plain.score", name=name, missed=s.missed_calls, **figures)
                matches = words("plain.match_wins", count=s.match_wins) if s.match_wins else ""
                yield f"{line} {matches}".strip()
        if not solo:
            yield words("stars.rule")
        records = party.records(words, self._model)
        yield from (line for level, line in records.items() if level in self._model.versus)
        if len(scores.parties) > 1 or any(info.champions for info in scores.parties):
            for info in scores.parties[:_LINES_LISTED]:
                line = words("plain.party", number=info.number, title=party.title(info))
                champions = words("plain.champions", names=", ".join(info.champions))
                yield f"{line} {champions}" if info.champions else line

    def _replay(self, replay: replies.Replay) -> Iterator[str]:
        words = self._words.at(replay.rules)
        for number, step in enumerate(replay.steps, replay.start):
            for event in step.events:
                if told := describe(words, Entry(event, replay.players), self._model.name):
                    yield told.text
            if self.with_bot and step.hint:
                yield turn.bot_move(words, replay.players, step)
            if number in (0, replay.length - 1):
                for name, hand in zip(replay.players, step.hands, strict=False):
                    yield words(
                        "plain.open_hand", name=name, cards=situation.card_list(words, hand)
                    )
