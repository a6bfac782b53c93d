"""How the first host's command line set up the party. It moves with the party."""

from maumau_protocol.schema import schema

from ..context import Options, Pace
from ..network.admission import Access
from ..saved_format import Setup


@schema
class PartySettings:
    setup: Setup
    access: Access
    pace: Pace
    bot_level: str
    hints: bool
    tournament_at: int
    tournament_format: str
    discovery: bool

    def options(self) -> Options:
        return Options(
            self.setup,
            self.bot_level,
            self.hints,
            self.tournament_at,
            self.tournament_format,
            pace=self.pace,
        )
