"""The last of everything that the server has said. Nothing here is worked out from the rules."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from maumau_protocol import Offline, events, replies
from maumau_protocol.cards import JOKER, RANKS, Card, rank_of, suit_of
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules import CLASSIC, Rules
from maumau_protocol.views import (
    CardNote,
    Hand,
    Legal,
    RoundView,
    SeatView,
    SheetLine,
    TableView,
    Versus,
)

_LOG_LENGTH = 2000
_MOST_UNREAD = 99
_CROWDED = 7  # With so many people at one table, they mostly wait.
_SUIT_ORDER = "CDSH"  # Black and red take turns.


class Entry(NamedTuple):
    """One thing for the log, with what is needed to word it later."""

    what: events.Event | replies.Notice | replies.Announcement | replies.Party
    players: tuple[str, ...] = ()
    drawn: tuple[Card, ...] = ()
    at: float = 0  # When it arrived.
    rules: Rules | None = None  # Those of that time, which name its cards and its call.


def _position(card: Card) -> tuple[int, int]:
    if card == JOKER:
        return len(_SUIT_ORDER), len(RANKS)
    return _SUIT_ORDER.index(suit_of(card)), RANKS.index(rank_of(card))


def in_order(cards: tuple[Card, ...], by_rank: bool = False) -> list[Card]:
    """Sort cards by suit and then by rank, or the other way round."""
    return sorted(cards, key=lambda card: _position(card)[::-1] if by_rank else _position(card))


def by_place(seats: Iterable[SeatView]) -> list[SeatView]:
    """Sort seats by the places that the server gave them, with the unplaced last."""
    return sorted(seats, key=lambda seat: (not seat.place, seat.place))


def sheet_rounds(table: TableView) -> Iterator[tuple[SheetLine, dict[str, int]]]:
    """Each line of the score sheet, with its points by name."""
    players: tuple[str, ...] = ()
    for line in table.sheet:
        players = line.players or players  # They are named only when they change.
        yield line, dict(zip(players, line.points, strict=False))


def name_at(players: tuple[str, ...], seat: int) -> str:
    """Return the name at a seat, or "?" if the server sent a number out of range."""
    return players[seat] if seat < len(players) else "?"


def moves_my_hand(model: "Model", entry: Entry) -> bool:
    hand, event = model.hand, entry.what
    if hand and isinstance(event, events.Swapped):
        return hand.seat in (event.seat, event.other)
    return hand is not None and isinstance(event, events.Rotated)


def _party_goes_on(message: replies.Reply | Offline) -> bool:
    match message:
        case replies.Update():
            return message.round is not None
        case replies.Lobby():
            return any(table.state == "playing" for table in message.tables)
        case replies.Wall():
            return any(miniature.round for miniature in message.tables)
        case replies.Party():
            return bool(message.title)
    return isinstance(message, replies.Welcome)  # If it is still over, the server says so again.


class Model:
    def __init__(self) -> None:
        self.forget_server()

    def forget_server(self) -> None:
        """Reset everything, since another server may reuse table and tournament numbers."""
        self.welcome = replies.Welcome("")
        self.online = False
        self.offline_code = ""  # What ended the last connection, such as "shutdown".
        self.saving = True
        self.party = replies.Party()
        self.standby: str | None = None
        self.announcement: Entry | None = None
        self.lobby: replies.Lobby | None = None
        self.table: TableView | None = None
        self.round: RoundView | None = None
        self.hand: Hand | None = None
        self.turn_ends: float | None = None
        self.new_cards: tuple[Card, ...] = ()  # Drawn since the player's last card.
        self.tournament: replies.Tournament | None = None
        self.crowned_at = 0.0  # When its champion was first known.
        self._crowned = 0  # That tournament's number.
        self.wall: replies.Wall | None = None
        self.finale: replies.Results | None = None  # From a party's end until play goes on.
        self.ended_at = 0.0
        self.versus: dict[str, Versus] = {}  # The player's record against each level of bots.
        self.log: deque[Entry] = deque(maxlen=_LOG_LENGTH)
        self.unread: deque[Entry] = deque(maxlen=_MOST_UNREAD)  # What others wrote in the log.

    @property
    def name(self) -> str:
        return self.welcome.name

    @property
    def seat(self) -> SeatView | None:
        return self.seat_of(self.name)

    @property
    def legal(self) -> Legal | None:
        """What the player may do, or None if it is not their turn."""
        return self.hand.legal if self.hand and self.round else None

    @property
    def choices(self) -> Legal | None:
        """What to offer the player: nothing while no move would be taken."""
        return self.legal if self.takes_moves else None

    @property
    def takes_moves(self) -> bool:
        return self.online and not (self.table and self.table.paused)

    @property
    def stood_in(self) -> bool:
        """Whether a bot is playing for this player."""
        return self.seat is not None and self.seat.stand_in

    @property
    def may_pass(self) -> bool:
        return self.legal is not None and self.legal.can_pass

    @property
    def learning(self) -> bool:
        return self.seat is not None and self.seat.learning

    @property
    def bot_level(self) -> str | None:
        """The level of the strongest bot at the table."""
        levels = {seat.bot for seat in self.table.seats} if self.table else set()
        return next((level for level in reversed(BOT_LEVELS) if level in levels), None)

    @property
    def next_level(self) -> str | None:
        """The next level of bots, if the player has just beaten the present one."""
        table, level = self.table, self.bot_level
        if self.round or not (table and table.result and level and level != BOT_LEVELS[-1]):
            return None
        won = name_at(table.players, table.result.winner) == self.name
        on_a_streak = level in self.versus and self.versus[level].streak > 0
        return BOT_LEVELS[BOT_LEVELS.index(level) + 1] if won and on_a_streak else None

    @property
    def rules(self) -> Rules:
        return self.table.settings.rules if self.table else CLASSIC

    @property
    def in_match(self) -> bool:
        """Whether the player has a place in a match that is under way."""
        table, seat = self.table, self.seat
        if not (table and seat and table.settings.is_match and not table.winners):
            return False
        return seat.place > 0 and not seat.out

    @property
    def is_organiser(self) -> bool:
        return self.name in self.party.organisers

    @property
    def is_host(self) -> bool:
        return self.table is not None and self.table.host == self.name

    @property
    def runs_table(self) -> bool:
        """Whether the player has a table host's powers, as an organiser does at any table."""
        return self.is_host or (self.table is not None and self.is_organiser)

    @property
    def deals_next(self) -> bool:
        """Whether the player is to deal: as table host, or in a match that the host is out of."""
        host = self.seat_of(self.table.host or "") if self.table else None
        return self.is_host or bool(host and host.out and self.in_match)

    @property
    def is_crowded(self) -> bool:
        seats = self.table.seats if self.table else ()
        return sum(not (seat.bot or seat.removed) for seat in seats) >= _CROWDED

    @property
    def moves_to(self) -> str:
        """The table to which a split or a gather sends the player after this round."""
        return self.seat.moves_to if self.seat else ""

    @property
    def may_go_back(self) -> bool:
        """Whether the player is at a tournament's table with nothing more to play in it."""
        table = self.table
        if not (table and table.stage) or self.in_tournament or self.moves_to:
            return False
        return not (self.round and self.seat)

    @property
    def twin(self) -> Card | None:
        """The card with which the player may jump in now."""
        hand = self.hand
        return hand.jump if hand and hand.jump in hand.cards and self.takes_moves else None

    @property
    def is_next(self) -> bool:
        """Whether the player's turn comes next.

        With two players it is False, as that is obvious.
        """
        round, hand = self.round, self.hand
        if not (round and hand) or sum(map(bool, round.counts)) < 3:
            return False
        return round.next == hand.seat and not any(round.waiting[hand.seat : hand.seat + 1])

    @property
    def tournament_state(self) -> str | None:
        return self.tournament.state if self.tournament else None

    @property
    def in_tournament(self) -> bool:
        """Whether the player has entered the tournament, and is not yet out."""
        tournament = self.tournament
        if tournament is None or tournament.state not in ("open", "running"):
            return False
        if tournament.standings:
            return any(s.name == self.name and not s.withdrawn for s in tournament.standings)
        if not tournament.stages:
            return self.name in tournament.entrants
        stage = tournament.stages[-1]
        return any(
            standing.name == self.name and not standing.withdrawn
            for heat in stage.heats
            for standing in (heat.standings[: stage.through] if heat.done else heat.standings)
        )

    @property
    def may_enter(self) -> bool:
        tournament = self.tournament
        if tournament is None or self.in_tournament:
            return False
        stage_to_come = len(tournament.stages) < tournament.stage_count
        return tournament.state == "open" or (tournament.state == "running" and stage_to_come)

    def note_on(self, card: Card) -> CardNote | None:
        """What the server says of a card in the hand, on the player's turn."""
        if not (hand := self.hand) or card not in hand.cards:
            return None
        refused = CardNote(card, hand.why_not) if hand.why_not else None
        return next((note for note in hand.notes if note.card == card), refused)

    def seat_of(self, name: str) -> SeatView | None:
        return next((s for s in self.table.seats if s.name == name), None) if self.table else None

    def apply(self, message: replies.Reply | Offline, now: float) -> list[Entry]:
        """Take in a message, and return what it added to the log."""
        entries: list[Entry] = []
        match message:
            case Offline():
                self.online, self.offline_code = False, message.code
            case replies.Welcome():
                self.welcome, self.online, self.saving = message, True, message.saving
                self.tournament, self.party, self.standby = None, replies.Party(), None
            case replies.Party():
                if (message.paused, message.reason) != (self.party.paused, self.party.reason):
                    entries = [Entry(message, at=now)]
                self.party = message
            case replies.Standby():
                self.standby = message.name
            case replies.Announcement():
                self.announcement = Entry(message, at=now)
                entries = [self.announcement]
            case replies.Update():
                entries = self._update(message, now)
            case replies.Lobby():
                if self.table:
                    self._keep_only_notices()
                self.lobby, self.table, self.round, self.hand = message, None, None, None
            case replies.Tournament():
                self.tournament = message
                if message.champion and message.number != self._crowned:
                    self._crowned, self.crowned_at = message.number, now
            case replies.Scores():
                self.versus = {record.level: record for record in message.versus}
            case replies.Wall():
                self.wall = message
            case replies.Notice():
                if message.code.startswith("saving_"):
                    self.saving = message.code == "saving_resumed"
                entries = [Entry(message, at=now)]
            case events.Said() | events.Reacted():
                entries = [Entry(message, at=now)]
        if isinstance(message, replies.Results) and message.finale:
            self.finale, self.ended_at = message, now
        elif _party_goes_on(message):
            self.finale = None
        self.log += entries
        self.unread += [
            entry
            for entry in entries
            if isinstance(entry.what, events.Said | replies.Announcement)
            and entry.what.name != self.name
        ]
        return entries

    def _keep_only_notices(self) -> None:
        """Clear the log on changing places. A last notice stays, as it may explain the move."""
        last = self.log[-1] if self.log else None
        self.log.clear()
        self.unread.clear()
        if last and isinstance(last.what, replies.Notice):
            self.log.append(last)

    def _update(self, update: replies.Update, now: float) -> list[Entry]:
        before, table = self.table, update.table or self.table
        if table is None:
            return []
        if before is None or before.id != table.id:
            self._keep_only_notices()
        could_play = bool(self.legal and self.legal.cards)
        self.lobby, self.table, self.round, self.hand = None, table, update.round, update.hand
        ms = update.round.ms if update.round else None
        self.turn_ends = None if ms is None else now + ms / 1000

        # Events from before a new round are about the players of the one we knew.
        began = any(isinstance(event, events.RoundBegan) for event in update.events)
        players = before.players if began and before else table.players
        drawn, entries = update.hand.drawn if update.hand else (), []
        for event in update.events:
            mine: tuple[Card, ...] = ()
            if isinstance(event, events.RoundBegan):
                players, self.new_cards = event.players, ()
            elif isinstance(event, events.Played) and name_at(players, event.seat) == self.name:
                self.new_cards = ()
            elif isinstance(event, events.Drew) and name_at(players, event.seat) == self.name:
                mine, drawn = drawn[: event.count], drawn[event.count :]
                self.new_cards = mine
            elif isinstance(event, events.Swapped | events.Rotated):
                self.new_cards = ()
            elif isinstance(event, events.Passed) and not could_play:
                continue  # The draw before it says all, unless this player chose to keep a card.
            entries.append(Entry(event, players, mine, now, table.settings.rules))
        return entries
