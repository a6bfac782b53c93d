from dataclasses import dataclass, field

from maumau_protocol.views import Settings

from ..saved import Setup


@dataclass(frozen=True)
class Options:
    """What the command line decides about the lobby."""

    setup: Setup = field(default_factory=lambda: Setup(Settings()))
    bot_level: str = "normal"
    hints: bool = False
    tournament_at: int = 0
    max_tables: int = 1000
