"""A tournament as clients see it."""

from typing import NamedTuple

from maumau_protocol import replies
from maumau_protocol.views import Heat, Stage, Standing

from ..long_jobs import Work
from ..saved_format import SavedHeat, SavedTournament
from .league import standings
from .tournament import Tournament


class Progress(NamedTuple):
    """All that a view is made from. It is quick to take and to compare."""

    state: SavedTournament
    opener: str | None
    mid_round: tuple[str, ...]
    waiting: bool


def progress_of(tournament: Tournament) -> Progress:
    return Progress(
        tournament.state, tournament.opener(), tournament.mid_round(), tournament.waiting
    )


def tournament_view(progress: Progress) -> Work[replies.Tournament]:
    state, stages = progress.state, []
    for stage in state.stages:
        yield len(state.entrants) * 3 // 2  # Before the work, so that a crowd's gets its own turn.
        stages.append(Stage(tuple(map(_heat, stage.heats)), stage.through))
    return replies.Tournament(
        number=state.number,
        state=state.state,
        rules=state.rules,
        table_size=state.table_size,
        rounds=state.rounds,
        entrants=state.entrants,
        opener=progress.opener,
        starts_at=state.starts_at,
        stages=tuple(stages),
        champion=state.champion,
        last_champion=state.last_champion,
        mid_round=progress.mid_round,
        waiting=progress.waiting,
        format=state.format,
        stage_count=state.stage_count,
        bots=state.bots,
        standings=tuple(standings(state)) if state.format == "league" and state.stages else (),
    )


def _heat(heat: SavedHeat) -> Heat:
    standings = tuple(Standing(s.name, s.wins, s.points, s.withdrawn) for s in heat.standings)
    return Heat(heat.table, standings, heat.played, heat.done)
