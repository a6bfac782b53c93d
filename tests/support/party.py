"""A whole server without sockets, under a fake clock, and guests to put in it.

Everything passes through the real codec, the real store and the client's own model.
"""

import random
from collections import deque
from dataclasses import replace

from maumau_client.state.model import Model
from maumau_protocol import Address, Offline, replies, requests
from maumau_protocol.codec import reader_for, unpack
from maumau_protocol.framing import frame
from maumau_protocol.link.resume import ResumeState
from maumau_protocol.organiser import parse
from maumau_protocol.rules import CLASSIC
from maumau_protocol.views import Settings
from maumau_server.context import Chance, Options, Pace
from maumau_server.refusal import TurnedAway
from maumau_server.room import arrival, handlers, organiser
from maumau_server.room.room import Room
from maumau_server.saved_format import Setup
from maumau_server.store.store import Store
from tests.support.rounds import stacked_deck

SIT = requests.Join()


def some_move(model, rng=None, call=True):
    """A legal move for a client whose turn it is, or who may jump in."""
    if model.twin:
        return requests.Play(model.round.decision, model.twin, call=call)
    legal, decision = model.legal, model.round.decision
    if not legal.cards:
        return requests.Draw(decision) if legal.can_draw else requests.Pass(decision)
    card = rng.choice(legal.cards) if rng else legal.cards[0]
    more = next((list(group) for group in legal.sets if card in group and rng), [card])
    more.remove(card)
    last, wishing = (more[-1], legal.set_wish) if more else (card, legal.need_wish)
    wish = (rng.choice("CDHS") if rng else "H") if last in wishing else None
    demand = rng.choice([None, *legal.ranks]) if rng and last in legal.may_demand else None
    return requests.Play(decision, card, wish, call, tuple(more), demand)


def set_dealer(table, seat):
    table.state = replace(table.state, next_dealer=seat)


class Dealing(random.Random):
    """Seeded, and can be told the next deck."""

    deck = None

    def sample(self, population, k):
        deck, self.deck = self.deck, None
        return deck or super().sample(population, k)


class Connection:
    def __init__(self, guest):
        self.guest, self.ip = guest, guest.ip
        self.local = guest.ip == "127.0.0.1"

    def write(self, data):
        if self.guest.connection is self and not self.guest.deaf:
            self.guest.hear(reader_for(replies.Reply)(unpack(data[4:])))

    def hang_up(self):
        if self.guest.connection is self:
            self.guest.connection = None


class GuestLink:
    """What a client's Session needs of a link."""

    address = Address("192.0.2.7")
    server_id = "server"
    fingerprint = "3F9A 11C0 7B2E D845"

    def __init__(self, guest):
        self._guest, self.send = guest, guest.post

    @property
    def move_in_flight(self):
        return self._guest.resume.move


class Guest:
    def __init__(self, party, name, join=SIT, token=None, ip=None, **hello):
        self.hello = hello
        self.ip = ip or "127.0.0.1"
        self.party, self.name, self.token = party, name, token or f"secret-token-of-{name}"
        self.resume, self.model = ResumeState(name, join), Model()
        self.connection = self.person = None
        self.link = GuestLink(self)
        self.heard = []
        self.deaf = False  # The link is dead, but the server has not noticed.
        self.on_message = lambda message: self.model.apply(message, party.now)

    def connect(self):
        self.connection, self.deaf = Connection(self), False
        hello = replace(self.resume.hello(self.token), **self.hello)
        hello = reader_for(requests.Request)(unpack(frame(hello)[4:]))
        welcome = replies.Welcome("", ("192.0.2.7",), download=True)
        try:
            self.person = arrival.arrive(
                self.party.core, self.connection, hello, welcome, self.party.now
            )
        except TurnedAway as error:
            self.hear(error.bye)
            self.connection = None
        self.party.flush()
        return self

    def drop(self):
        if self.connection and self.person.connection is self.connection:
            self.party.core.dropped(self.person, self.party.now)
        self.connection = None
        self.on_message(Offline())
        self.party.flush()

    def hear(self, message):
        self.heard.append(message)
        again = [requests.Pong()] if message == requests.Ping() else self.resume.received(message)
        self.party.waiting += [(self, request) for request in again]
        self.on_message(message)

    def post(self, request):
        """As a link sends: the answer comes later, with the party's next flush."""
        kept = self.resume.sending(request)
        self.party.waiting.append((self, request))
        return kept or self.connection is not None

    def send(self, request):
        self.post(request)
        self.party.flush()

    def ask(self, request):
        """The code with which the request is refused, or None."""
        before = len(self.heard)
        self.send(request)
        return next((m.code for m in self.heard[before:] if isinstance(m, replies.Refused)), None)

    def play(self, card, wish=None, call=False):
        return self.ask(requests.Play(self.model.round.decision, card, wish, call))

    def draw(self):
        return self.ask(requests.Draw(self.model.round.decision))

    def last(self, kind):
        return next(
            (message for message in reversed(self.heard) if isinstance(message, kind)), None
        )

    def saw(self, kind):
        return [entry.what for entry in self.model.log if isinstance(entry.what, kind)]

    def was_sent(self, kind):
        """Also the events that a client leaves out of its log."""
        updates = (message for message in self.heard if isinstance(message, replies.Update))
        return [event for update in updates for event in update.events if isinstance(event, kind)]

    @property
    def cards(self):
        return sorted(self.model.hand.cards)


class Party:
    def __init__(self, rules=CLASSIC, bots=(), turn_seconds=45, seed=0, store=None, **options):
        self.now = 0.0
        self.store = store or Store(None, clock=lambda: 1e9 + self.now)
        self.commit = self.store.commit
        self.pace = options.pop("pace", Pace(bot_delay=1))
        self.options = Options(Setup(Settings(rules, turn_seconds), tuple(bots)), **options)
        self.dealing, self.rng = Dealing(seed), random.Random(seed)
        self.guests, self.waiting, self.questions, self.crashes = [], deque(), [], []
        self.may_crash = self._flushing = False
        self.restart()

    def restart(self):
        """As after kill -9: only the store is left."""
        for guest in self.guests:
            guest.connection = None
            guest.on_message(Offline())
        options = replace(self.options, pace=self.pace, chance=Chance(self.dealing, self.rng))
        self.core = Room(options, self.store, self.store.load(), self.now)
        self.flush()

    def guest(self, name, join=SIT, token=None, **more):
        self.guests.append(Guest(self, name, join, token, **more))
        return self.guests[-1].connect()

    @property
    def table(self):
        return self.core.tables.named("Main")

    def deal(self, *hands, top="9H", pile=""):
        """Start a round with these hands. The first seat moves first."""
        rules = self.table.state.settings.rules
        self.dealing.deck = stacked_deck(hands, top, pile, rules)
        set_dealer(self.table, len(hands) - 1)
        host = next(guest for guest in self.guests if guest.connection and guest.model.is_host)
        assert host.ask(requests.Start()) is None

    def order(self, line):
        """An organiser command from the server's terminal, and its answer."""
        answers = []
        organiser.obey(self.core, parse(line), None, answers.append, self.now)
        self.flush()
        if not answers:  # `end` answers after its commit.
            self.tick()
        return answers[0]

    def flush(self):
        if self._flushing:
            return
        self._flushing = True
        try:
            self._deliver()
            while self.waiting:
                guest, request = self.waiting.popleft()
                if guest.connection and guest.person.connection is guest.connection:
                    decoded = reader_for(requests.Request)(unpack(frame(request)[4:]))
                    handlers.receive(self.core, guest.person, decoded, self.now)
                    self._deliver()
        finally:
            self._flushing = False

    def _deliver(self):
        out = self.core.collect()
        if out.crashes and not self.may_crash:
            raise out.crashes[0].error
        self.commit(out.changes)
        self.questions += out.questions
        self.crashes += out.crashes
        for connection, data in out.frames:
            connection.write(data)
        for connection in out.hang_ups:
            connection.hang_up()

    def wait(self, seconds):
        end = self.now + seconds
        for _ in range(100_000):
            if (deadline := self.core.deadline()) > end:
                self.now = end
                return
            self.now = max(self.now, deadline)
            self.tick()
        raise AssertionError("the clocks go round in circles")

    def tick(self):
        self.core.tick(self.now)
        self.flush()

    def play_until(self, done):
        """Everyone online makes legal moves, and time passes when nobody can."""
        for _ in range(100_000):
            if done():
                return
            on_turn = [guest for guest in self.guests if guest.connection and guest.model.legal]
            for guest in on_turn:
                if guest.model.legal:
                    guest.send(some_move(guest.model, self.rng))
            if not on_turn:
                self.wait(1)
        raise AssertionError("stuck")

    def finish_round(self):
        self.play_until(lambda: self.table.running is None)
