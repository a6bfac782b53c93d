"""A table: who sits and watches, who is host, and one round after another.

Methods change the table and `touch` it. The lobby then publishes it once, so that one input
becomes one save and one update.
"""

import math
from collections import Counter

from maumau_protocol.events import Drew, Event, MatchEnded, Presence, RoundBegan, RoundEnded
from maumau_protocol.views import Result, Score, Settings

from ..game.actions import Action
from ..game.pack import can_deal, full_deck, shuffler
from ..game.record import record_of
from ..game.round import Round
from ..game.views import open_hands
from ..refusal import Refusal
from ..saved import Finished, Setup
from .feed import Feed
from .match import Match, charges
from .play import Play
from .seat import Person, Seat
from .venue import Venue

SEAT_KEPT_SECONDS = 10 * 60
ABANDONED_SECONDS = 24 * 60 * 60
DESERTED_SECONDS = 60  # No person has a seat, but one might change their mind.
_REMOVED_REMEMBERED = 50


class Table:
    def __init__(self, venue: Venue, id: int, name: str, settings: Settings) -> None:
        self.venue = venue
        self.id = id
        self.name = name
        self.settings = settings
        self.setup: Setup | None = None  # Only the server's own table has one.
        self.stage = 0  # In a tournament, from 1. Such a table has no host and deals by itself.

        self.seats: list[Seat] = []
        self.watchers: list[Person] = []
        self.removed: list[str] = []  # Token hashes, to tell those who were offline at the time.
        self.host: Seat | None = None

        self.play: Play | None = None
        self.players: tuple[str, ...] = ()  # Of the running round, or the last one.
        self.result: Result | None = None
        self.match = Match()
        self.finished = 0
        self.decision = 0
        self.next_dealer: int | None = None
        self.feed = Feed()

        self.attended = False  # No clock runs at a table that is not.
        self.followed = False  # Someone elsewhere in the tournament waits for this table.
        self.hurried = False  # The stage's time is up, and bots finish for everyone.
        self.since = math.inf  # When it was last left alone, or finished a round.
        self.changed = False  # In more than its round.
        self.wake_at = math.inf  # For the lobby's alarms.
        self._next_give_up = math.inf

    def touch(self) -> None:
        self.venue.touched[self] = None

    def note(self, *events: Event) -> None:
        """Record a change to anything but the round."""
        self.feed.add(events)
        self.changed = True
        self.touch()

    def people(self) -> list[Person]:
        return [seat.person for seat in self.seats if seat.person] + self.watchers

    # Coming and going

    def sit(self, person: Person) -> None:
        now = self.venue.now
        if person in self.watchers:
            self.watchers.remove(person)
        else:
            self.feed.greet(person, None)
        person.seat = Seat(person.name, person, since=now, active_at=now)
        self._admit(person)
        self._add(person.seat)
        self.venue.out.news.append(f"{person.name} sits down at {self.name}")

    def add_bot(self, name: str, level: str) -> None:
        self._add(Seat(name, bot=level))

    def _add(self, seat: Seat) -> None:
        self.seats.append(seat)
        self.note(Presence(seat.name, "joined"))
        self.regroup()

    def watch(self, person: Person) -> None:
        self._admit(person)
        self.watchers.append(person)
        self.feed.greet(person, None)
        self.note()

    def _admit(self, person: Person) -> None:
        person.table = self
        self.venue.movers.append(person)
        if person.token_hash in self.removed:
            self.removed.remove(person.token_hash)

    def leave(self, person: Person) -> None:
        if person.seat:
            self.vacate(person.seat, "left")
        else:
            self.watchers.remove(person)
            self._release(person)
            self.note()

    def vacate(self, seat: Seat, why: str) -> None:
        index = self.seats.index(seat)
        del self.seats[index]
        if self.next_dealer is not None and index < self.next_dealer:
            self.next_dealer -= 1
        self.note(Presence(seat.name, why))
        if person := seat.person:
            if why == "removed":
                self.removed = [*self.removed[-_REMOVED_REMEMBERED:], person.token_hash]
            self._release(person)
            self.since = self.venue.now
            self.venue.out.news.append(f"{person.name} is no longer at {self.name}")
        self.regroup()
        place, seat.place = seat.place, None
        if self.play and place is not None:
            self.play.apply(Action(place, "leave"))
        if self.stage and len(self.seats) < 2 and not self.match.winners:
            self._end_match()

    def _release(self, person: Person) -> None:
        person.table = person.seat = None
        self.venue.movers.append(person)

    def clear(self) -> None:
        """Send everyone away, whatever state the table is in."""
        for person in self.people():
            self._release(person)

    def dropped(self, person: Person) -> None:
        if person.seat:
            self._presence(person.seat, "dropped")
        else:
            self.leave(person)

    def returned(self, person: Person, seen: int | None, was_offline: bool) -> None:
        self.feed.greet(person, seen)
        self.note()
        if seat := person.seat:
            seat.stand_in = seat.dozing
            self._presence(seat, "returned" if was_offline else None)

    def active(self, seat: Seat) -> None:
        """The person did something on purpose."""
        seat.active_at, seat.timeouts = self.venue.now, 0
        if seat.stand_in:
            seat.stand_in = seat.dozing = False
            self._presence(seat, "back")

    def stand_in_for(self, seat: Seat) -> None:
        seat.stand_in, seat.dozing = True, seat.present
        self.note(Presence(seat.name, "stand_in"))
        self.regroup()

    def _presence(self, seat: Seat, change: str | None) -> None:
        seat.since = seat.active_at = self.venue.now
        if change:
            self.note(Presence(seat.name, change))
        if self.play and seat.place is not None:
            self.play.calls.renew(seat.place)
        self.regroup()

    def regroup(self) -> None:
        """Work out again all that follows from who is here."""
        present = [seat for seat in self.seats if seat.present]
        # The longest-seated person who is paying attention, so a host gets the role back.
        host = None if self.stage else min(present, key=lambda s: s.stand_in, default=None)
        if host and self.host and host is not self.host:
            self.note(Presence(host.name, "host"))
        self.host = host

        attended = bool(present) or self.followed
        if attended != self.attended:
            self.attended, self.since = attended, self.venue.now
            self.note()
            if attended:
                for seat in self.seats:
                    seat.since = self.venue.now
                if self.play:
                    self.play.restart_clocks()

        away_since = [seat.since for seat in self.seats if seat.offline and not self.stage]
        self._next_give_up = min(away_since, default=math.inf) + SEAT_KEPT_SECONDS

    # Rounds

    def start_round(self) -> None:
        rules, count = self.settings.rules, len(self.seats)
        if count < 2:
            raise Refusal("too_few_players")
        if not can_deal(rules, count):
            raise Refusal("too_few_cards")
        names = tuple(seat.name for seat in self.seats)
        if self.match.winners:
            self.match = Match()
        elif self.settings.match_rounds or self.settings.match_points:
            self.match.handicap(name for name in names if name not in self.players)

        shuffle = shuffler(self.venue.dealing)
        if self.next_dealer is None:  # Ruling 12
            self.next_dealer = self.venue.dealing.randrange(count)
        dealer = self.next_dealer % count
        round = Round(rules, count, dealer, shuffle(full_deck(rules, count)), shuffle)
        for place, seat in enumerate(self.seats):
            seat.place = place
        self.players, self.result, self.next_dealer = names, None, dealer + 1
        self.decision += 1
        self.note(RoundBegan(self.match.played + 1, names), *round.history)
        self.play = Play(self, round, list(self.seats))
        self.play.restart_clocks()

    def finish_round(self, play: Play) -> None:
        round, venue = play.round, self.venue
        assert round.winner is not None
        points, winner = charges(round), self.players[round.winner]
        venue.last_record += 1
        record, scores = record_of(round, self.players), _scores(play, points)
        venue.out.changes.append(Finished(venue.last_record, self.name, record, winner, scores))

        self.play, self.since = None, venue.now
        for seat in self.seats:
            seat.place = None
        self.finished += 1
        self.match.score(self.players, round.winner, points)
        hands = open_hands(round)
        self.result = Result(
            venue.last_record, round.winner, round.top, hands, tuple(points), round.doubled
        )
        self.note(RoundEnded(self.finished, winner, tuple(points)))
        venue.out.news.append(f"{winner} wins round {self.match.played} at {self.name}")
        if self.match.has_run_out(self.settings, self._contenders()):
            self._end_match()

    def _contenders(self) -> list[str]:
        return [seat.name for seat in self.seats if self.stage or seat.name in self.players]

    def _end_match(self) -> None:
        self.match.end(self._contenders())
        self.note(MatchEnded(self.match.winners))

    # Clocks

    def expiry(self) -> float:
        """When the lobby should clear this table away."""
        if self.attended or self.stage:
            return math.inf
        if any(seat.person for seat in self.seats):
            return self.since + ABANDONED_SECONDS
        return self.since + (DESERTED_SECONDS if self.play or self.setup else 0)

    def deadline(self) -> float:
        if not self.attended:
            return self.expiry()
        return min(self._next_give_up, self.play.deadline() if self.play else self._next_deal())

    def _next_deal(self) -> float:
        if not self.stage or self.match.winners:
            return math.inf
        return self.since + self.venue.interval

    def tick(self) -> None:
        now = self.venue.now
        if not self.attended:
            return
        if self._next_give_up <= now:
            for seat in [s for s in self.seats if s.offline and s.since + SEAT_KEPT_SECONDS <= now]:
                self.vacate(seat, "given_up")
        if self.play:
            self.play.tick()
        elif self._next_deal() <= now:
            self.start_round()


def _scores(play: Play, points: list[int]) -> list[Score]:
    """The round's line for each player's place on the leaderboard."""
    round = play.round
    missed = Counter(
        event.seat
        for event in round.history
        if isinstance(event, Drew) and event.why == "missed_call"
    )
    return [
        Score(seat.name, seat.bot is not None, 1, int(n == round.winner), points[n], missed[n])
        for n, seat in enumerate(play.players)
    ]
