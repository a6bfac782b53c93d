"""What each request does, and who may make it."""

from dataclasses import dataclass

from maumau_protocol import requests
from maumau_protocol.events import Reacted, Said
from maumau_protocol.framing import frame
from maumau_protocol.replies import Hint, MoveCode, Notice
from maumau_protocol.text import MAX_CHAT, tidy_chat

from ..clock import Clock
from ..game.actions import Action
from ..long_jobs import LongJobs
from ..options import Options
from ..outbox import Outbox
from ..person import Person
from ..refusal import Refusal
from ..tables import host_powers
from ..tables.registry import TableRegistry
from ..tables.table import Table
from ..tournament.tournaments import Tournaments
from . import replays
from .admin import Admin
from .history import History, finished_rounds, leaderboard
from .joining import Joining
from .lobby_updates import LobbyUpdates
from .move_codes import CODE_SECONDS, MoveCodes
from .party import Party
from .people import REMOVED, People, check_private


@dataclass
class Handlers:
    clock: Clock
    outbox: Outbox
    options: Options
    people: People
    tables: TableRegistry
    joining: Joining
    updates: LobbyUpdates
    tournaments: Tournaments
    history: History
    party: Party
    move_codes: MoveCodes
    admin: Admin
    jobs: LongJobs

    def handle(self, person: Person, request: requests.Request) -> None:
        """Raises Refusal, before anything has changed."""
        match request:
            case requests.Play() | requests.Draw() | requests.Pass():
                running, number = self._table_of(person).dealt_in(person)
                running.move(number, request)
            case requests.Pong() | requests.Back():
                pass  # That they came is all that matters.
            case requests.Ping():
                self.outbox.tell(person, requests.Pong())
            case requests.Call():
                running, number = self._table_of(person).dealt_in(person)
                running.apply(Action(number, "call"))
            case requests.Catch():
                self._table_of(person).catch(person)
            case requests.AskHint():
                self._hint(person)

            case requests.Join():
                self.joining.join(person, request)
            case requests.Leave():
                self._table_of(person).leave(person)
            case requests.Say():
                self._say(person, request.text)
            case requests.React():
                if request.reaction not in requests.REACTIONS:
                    raise Refusal("no_such_reaction")
                self._chat(person, Reacted(person.name, request.reaction))

            case requests.Start():
                host_powers.start(self._table_of(person), person, self.clock.now)
            case requests.AddBot():
                level = request.level or self.options.bot_level
                table = self._hosted_by(person)
                self.tables.check_room_for_bot()
                self.tables.add_bot(table, level)
            case requests.SetBot():
                host_powers.set_bot(self._hosted_by(person), request.name, request.level)
            case requests.Remove():
                self._remove(person, request.name)
            case requests.Configure():
                host_powers.configure(self._hosted_by(person), person, request.settings)
            case requests.Adjust():
                host_powers.adjust(self._hosted_by(person), person, request)
            case requests.ManageTable():
                host_powers.manage(self._hosted_by(person), person, request)

            case requests.Organise():
                self._organise(person, request)
            case requests.AskMoveCode():
                check_private(person)
                self.outbox.tell(person, MoveCode(self.move_codes.issue(person), CODE_SECONDS))
            case requests.OfferStandby():
                check_private(person)
                self.party.offer_standby(person)

            case requests.AskScores():
                self.outbox.tell(person, leaderboard(self.history, request.party))
            case requests.AskRounds():
                self.outbox.tell(person, finished_rounds(self.history, request.before))
            case requests.AskReplay():
                replays.send_page(person, request, self.history, self.jobs, self.outbox)
            case requests.WatchWall():
                if person.table is not None:
                    raise Refusal("already_at_table")
                self.jobs.check_room()
                self.updates.show_wall(person)

            case requests.OpenTournament():
                if self.party.state.reserved and not self.party.is_organiser(person):
                    raise Refusal("tournament_reserved")
                self.tournaments.open(person, request)
            case requests.EnterTournament():
                self.tournaments.enter(person)
            case requests.Withdraw():
                self.tournaments.live().withdraw(person)
            case requests.StartTournament():
                if not self.party.is_organiser(person):
                    self.tournaments.live().check_may_start(person)
                self.tournaments.live().start(request.wait)

            case requests.Hello() | requests.Probe():
                raise Refusal("already_greeted")

    def _table_of(self, person: Person) -> Table:
        if (table := self.tables.get(person.table)) is None:
            raise Refusal("not_at_table")
        return table

    def _hosted_by(self, person: Person) -> Table:
        table = self._table_of(person)
        host_powers.check_host(table, person)
        return table

    def _hint(self, person: Person) -> None:
        if not self.options.hints:
            raise Refusal("no_hints")
        running, number = self._table_of(person).dealt_in(person)
        if number != running.round.turn:
            raise Refusal("not_your_turn")
        action = running.hint()
        self.outbox.tell(person, Hint(running.decision, action.do, action.card, action.wish))

    def _remove(self, host: Person, name: str) -> None:
        table = self._hosted_by(host)
        seat = table.state.seating.named(name)
        if seat.person is host:
            raise Refusal("not_yourself")
        if person := seat.person:
            if "organiser" in person.understands or self.tournaments.holds(person):
                self.outbox.tell(person, Notice("removed"))
            else:  # An older client expects to be sent away.
                self.people.disconnect(person, REMOVED)
        table.remove(seat)

    def _organise(self, person: Person, request: requests.Organise) -> None:
        check_private(person)
        claims = request.do == "claim"
        if not (self.party.is_key(request.key) if claims else self.party.is_organiser(person)):
            raise Refusal("not_organiser")
        if claims:
            self.party.add_key_holder(person)
        elif asker := person.connection:  # A later connection of theirs may not be private.
            self.admin.obey(request, person, lambda answer: self.outbox.send(asker, frame(answer)))

    def _say(self, person: Person, text: str) -> None:
        text = tidy_chat(text)
        if not 0 < len(text) <= MAX_CHAT:
            raise Refusal("bad_chat")
        self._chat(person, Said(person.name, text))

    def _chat(self, person: Person, line: Said | Reacted) -> None:
        if self.party.is_muted(person):
            raise Refusal("muted")
        if table := self.tables.get(person.table):
            table.note(line)
        else:
            self.updates.tell_lobby(line)
