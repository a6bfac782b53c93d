"""A player without a screen: for testing a LAN, and as a pattern for bots."""

import asyncio
import random

from maumau_protocol import SUITS, Link, Offline, events, replies, requests, suit_of
from maumau_protocol.link.discovery import Found

from .failure import Failure
from .start.options import StartOptions
from .state.model import Model
from .state.session import Session
from .text import party, turn
from .text.words import Words

# What these refuse will not work on a second try either.
_HOPELESS = ("too_few_cards", "tournament_full")


class Autoplay:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._table: int | None = None
        self._first = 0  # The table's count of finished rounds when we sat down...
        self._played = 0  # ...and how many it has finished since.
        self._tournament: int | None = None

    def show_status(self, text: str) -> None:
        pass

    def tell(self, text: str) -> None:
        pass

    async def confirm(self, question: str) -> bool:
        return False

    async def ask(
        self, question: str, problem: str = "", suggestion: str = "", secret: bool = False
    ) -> None:
        return None

    async def choose_server(
        self, options: StartOptions, found: list[Found], problem: str
    ) -> StartOptions:
        raise Failure(party.no_single_server(self._words, found))

    async def play(self, session: Session, link: Link) -> None:
        try:
            await self._play(session, link)
        except asyncio.CancelledError:
            if not session.options.name:  # Nobody could ever come back to this seat.
                await session.say_goodbye()
            raise

    async def _play(self, session: Session, link: Link) -> None:
        model, options = session.model, session.options
        async for message in link:
            session.take(message)
            if isinstance(message, replies.Update):
                self._print_results(model, message)
            elif isinstance(message, replies.Refused):
                self._check(model, message)
            elif isinstance(message, Offline) and model.finale:
                print(self._words("goodbye"), flush=True)
                return
            if self._is_done(model, options):
                await session.say_goodbye()
                return
            if isinstance(message, replies.Update | replies.Lobby):
                self._act(session)

    def _print_results(self, model: Model, update: replies.Update) -> None:
        if not (table := model.table):
            return
        if table.id != self._table:
            self._table, self._first = table.id, table.finished
        for event in update.events:
            if isinstance(event, events.RoundEnded) and event.finished > self._first:
                values = {"table": table.name, "number": event.finished, "winner": event.winner}
                print(self._words("autoplay.result", **values), flush=True)
        self._played += max(0, table.finished - self._first)
        self._first = table.finished

    def _check(self, model: Model, refused: replies.Refused) -> None:
        if refused.code == "tournament_running" and model.tournament:
            # Too late to play, but not to hear who wins.
            self._tournament = model.tournament.number
        if refused.code == "which_table":
            raise Failure(self._words("name_the_table"))
        if refused.code in _HOPELESS or (refused.request == requests.Join.tag and not self._table):
            raise Failure(turn.refusal(self._words, model, refused))

    def _is_done(self, model: Model, options: StartOptions) -> bool:
        if not options.tournament:
            return options.rounds is not None and self._played >= options.rounds
        if not (tournament := model.tournament):
            return False
        if self._tournament is None and model.in_tournament:
            self._tournament = tournament.number
        if self._tournament is None:
            return False
        ours = tournament.number == self._tournament
        if champion := tournament.champion if ours else tournament.last_champion:
            print(self._words("tournament.champion", name=champion), flush=True)
        elif ours and tournament.state == "over":
            print(self._words("tournament.no_champion"), flush=True)
            return True
        elif tournament.state == "cancelled" or not ours:
            raise Failure(self._words("tournament.cancelled"))
        return champion is not None

    def _act(self, session: Session) -> None:
        model, link, options = session.model, session.link, session.options
        table, hand, legal = model.table, model.hand, model.legal
        if table is None:
            if not options.tournament and self._table is not None:
                self._table = None  # It has gone, so ask once more for what was planned.
                link.send(options.join() or requests.Join())
        elif hand and legal:
            if legal.cards:
                card = random.choice(legal.cards)
                wish = max(SUITS, key=[suit_of(held) for held in hand.cards].count)
                session.play(card, wish if card in legal.need_wish else None, call=True)
            elif legal.can_draw:
                session.move(requests.Draw)
            else:
                session.move(requests.Pass)
        elif model.deals_next and not model.round and len(table.seats) >= options.start_at:
            link.send(requests.Start())
