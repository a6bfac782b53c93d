"""What the command line asks of the client."""

from dataclasses import dataclass

from maumau_protocol import Address
from maumau_protocol.requests import Join
from maumau_protocol.views import Settings

SOLO_BOTS = 3


@dataclass(frozen=True)
class StartOptions:
    """What the player has asked for."""

    address: Address | None = None
    name: str | None = None
    table: str | None = None
    password: str | None = None
    solo: bool = False
    serve: bool = False
    watch: bool = False
    tournament: bool = False
    wall: bool = False
    autoplay: bool = False
    rounds: int | None = None
    start_at: int = 2
    settings: Settings | None = None  # For the own server, or else for a table that is new.
    game_given: bool = False  # The settings are from a flag, and not just the last ones.
    move_code: str | None = None
    unsaved: bool = False  # Of a solo game.

    @property
    def own_server(self) -> bool:
        return self.solo or self.serve

    @property
    def usual_settings(self) -> Settings:
        """Nobody waits for a solo player."""
        return Settings(turn_seconds=0) if self.solo else Settings()

    @property
    def brings_rules(self) -> bool:
        """Then the table is joined from the lobby, as a card table may not fit into a hello."""
        elsewhere = self.own_server or self.watch or self.tournament or self.wall
        return bool(self.settings and self.table) and not elsewhere

    def join(self) -> Join | None:
        if self.tournament or self.wall or self.brings_rules:
            return None
        return Join(self.table, self.watch, create=self.table is not None and not self.watch)
