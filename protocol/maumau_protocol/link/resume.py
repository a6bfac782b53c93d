"""Where a client was when its link broke, and what it must say again."""

from ..replies import Lobby, Refused, Reply, Update, Welcome
from ..requests import VERSION, Call, Hello, Join, Leave, Move, Request


class ResumeState:
    """Follows both directions of a conversation, without any I/O.

    A move counts exactly once: it is sent again only if, after the resume, the table still
    waits for the decision that it answers.
    """

    def __init__(self, name: str, join: Join | None) -> None:
        self._name = name
        self._join = join
        self._table: int | None = None
        self._seen = 0
        self._decision: int | None = None
        self.move: Move | None = None  # Sent, and not yet answered.
        self._calling = False
        self._leaving = False
        # True from a welcome until the first update. Moves are held back meanwhile, or one could be
        # sent twice.
        self.resuming = False

    def hello(self, token: str) -> Hello:
        return Hello(VERSION, self._name, token, None, self._join, self._table, self._seen)

    def other_server(self) -> None:
        """Forget tables and decisions: another server uses the same numbers for its own."""
        self._table = self._decision = self.move = None
        self._seen, self._calling, self._leaving = 0, False, False

    def sending(self, request: Request) -> bool:
        """Note a request. True if it will be repeated should it get lost."""
        if isinstance(request, Move):
            if request.decision == self._decision:
                self.move = self.move or request
        elif isinstance(request, Call):
            self._calling = True
        elif isinstance(request, Leave):
            self._leaving, self._join = True, None
        else:
            return False
        return True

    def received(self, reply: Reply) -> list[Request]:
        """Note a reply, and return the requests that must now be sent again."""
        match reply:
            case Welcome():
                self._name, self.resuming = reply.name, True
            case Update():
                return self._updated(reply)
            case Lobby():
                self._join = self._table = self._decision = self.move = None
                self._calling = self._leaving = self.resuming = False
            case Refused(request=Call.tag):
                self._calling = False
            case Refused() if self.move and reply.request == self.move.tag:
                self.move = None
        return []

    def _updated(self, update: Update) -> list[Request]:
        self._seen = update.seq
        if table := update.table:
            if table.id != self._table:
                self._table, self.move = table.id, None
                self._calling = self._leaving = False
            if not self._leaving:
                seated = any(seat.name == self._name for seat in table.seats)
                self._join = Join(table.name, watch=not seated)
        self._decision = update.round.decision if update.round else None
        if self.move and self.move.decision != self._decision:
            self.move = None
        if not self.move and not (update.hand and update.hand.owes_call):
            self._calling = False
        if not self.resuming:
            return []
        self.resuming = False
        if self._leaving:
            return [Leave()]
        again: list[Request] = [self.move] if self.move else []
        if self._calling:
            # A call that is already owed goes first. Otherwise the move would be penalised for the
            # missing call.
            owed = update.hand is not None and update.hand.owes_call
            again.insert(0 if owed else len(again), Call())
        return again
