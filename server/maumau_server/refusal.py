"""The two ways of saying no. docs/protocol.md lists the codes."""

from maumau_protocol.codes import RefusalCode
from maumau_protocol.replies import Bye


class Refusal(Exception):
    """A request that is not allowed. Nothing has changed."""

    def __init__(self, code: RefusalCode) -> None:
        super().__init__(code)
        self.code: RefusalCode = code


class TurnedAway(Exception):
    """A connection that must end."""

    def __init__(self, bye: Bye) -> None:
        super().__init__(bye.text)
        self.bye = bye
