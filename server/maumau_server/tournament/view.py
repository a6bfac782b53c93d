"""A tournament as clients see it."""

from maumau_protocol import replies
from maumau_protocol.views import Heat, Stage, Standing

from ..saved_format import SavedHeat
from .league import standings
from .tournament import Tournament


def tournament_view(tournament: Tournament) -> replies.Tournament:
    state = tournament.state
    return replies.Tournament(
        number=state.number,
        state=state.state,
        rules=state.rules,
        table_size=state.table_size,
        rounds=state.rounds,
        entrants=state.entrants,
        opener=tournament.opener(),
        starts_at=state.starts_at,
        stages=tuple(Stage(tuple(map(_heat, s.heats)), s.through) for s in state.stages),
        champion=state.champion,
        last_champion=state.last_champion,
        mid_round=tournament.mid_round(),
        waiting=tournament.waiting,
        format=state.format,
        stage_count=state.stage_count,
        bots=state.bots,
        standings=tuple(standings(state)) if state.format == "league" and state.stages else (),
    )


def _heat(heat: SavedHeat) -> Heat:
    standings = tuple(Standing(s.name, s.wins, s.points, s.withdrawn) for s in heat.standings)
    return Heat(heat.table, standings, heat.played, heat.done)
