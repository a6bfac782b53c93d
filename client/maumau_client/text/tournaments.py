"""A tournament in words: its state, its plan, its standings and their ties."""

import math
from itertools import pairwise

from maumau_protocol import replies
from maumau_protocol.rules import Rules
from maumau_protocol.views import (
    Heat,
    Stage,
)

from . import rules
from .log import about
from .party import ranking_figures, some_names, tie_break
from .words import Words

# Simulated rounds of the classic game take 18 turns at a table of two, 28 at four and 52 at twelve.
_TURNS_IN_A_ROUND, _TURNS_FOR_EACH_SEAT = 13, 3.4
_SECONDS_A_TURN, _SECONDS_BETWEEN_ROUNDS = 5, 10  # Guesses.


def is_final(stage: Stage, tournament: replies.Tournament | None = None) -> bool:
    return len(stage.heats) == 1 and not (tournament and tournament.format == "league")


def champions(tournament: replies.Tournament) -> list[str]:
    """Return the champions' names. A league can have several."""
    if not tournament.champion:
        return []
    return [each.name for each in tournament.places if each.place == 1] or [tournament.champion]


def tournament_places(tournament: replies.Tournament) -> dict[str, int]:
    return {each.name: each.place for each in tournament.places}


def place_list(words: Words, tournament: replies.Tournament) -> str:
    """A finished knockout's places, and what they go by."""
    places = ", ".join(f"{words.place(each.place)} {each.name}" for each in tournament.places)
    return f"{places}. {words('results.goes_by.knockout')}"


def tournament_state(words: Words, tournament: replies.Tournament | None, me: str = "") -> str:
    """Say how the tournament stands. Once it is over, add the player's own place."""
    return " ".join([_state(words, tournament, me), *own_place(words, tournament, me)])


def own_place(words: Words, tournament: replies.Tournament | None, me: str) -> list[str]:
    if not (tournament and tournament.champion) or champions(tournament) == [me]:
        return []
    place, of = tournament_places(tournament).get(me), len(tournament.places)
    return [words("tournament.your_place", place=words.place(place), of=of)] if place else []


def not_entered(words: Words, tournament: replies.Tournament | None) -> str:
    names = some_names(words, tournament.not_entered) if tournament else ""
    return names and words("tournament.not_entered", names=names)


def duration(words: Words, size: int, rounds: int, league_stages: int, players: int) -> str:
    """Estimate how long a tournament takes. For a knockout, `league_stages` is 0."""
    size = max(size, 2)
    stages = league_stages or 1 + max(0, math.ceil(math.log2(max(players, 1) / size)))
    turns = _TURNS_IN_A_ROUND + _TURNS_FOR_EACH_SEAT * size
    seconds = stages * rounds * (turns * _SECONDS_A_TURN + _SECONDS_BETWEEN_ROUNDS)
    minutes = max(5, 5 * round(seconds / 300))
    if league_stages:
        return words("tournament.duration", minutes=minutes)
    return words("tournament.duration.knockout", minutes=minutes, most=size * 2 ** (stages - 1))


def _state(words: Words, tournament: replies.Tournament | None, me: str) -> str:
    if tournament is None:
        return words("tournament.none")
    if len(names := champions(tournament)) > 1:
        return words("tournament.champions", names=some_names(words, names))
    if tournament.champion:
        return about(words, "tournament.champion", tournament.champion, me)
    if tournament.state == "over":
        return words("tournament.no_champion")
    if tournament.state == "open" and tournament.waiting:
        return words("tournament.waiting", count=len(tournament.entrants))
    if tournament.state == "open":
        key = "tournament.open_at" if tournament.starts_at else "tournament.open"
        return words(key, at=tournament.starts_at, count=len(tournament.entrants))
    if tournament.state != "running" or not tournament.stages:
        return words("tournament.cancelled")
    if tournament.format == "league":
        stage, stages = len(tournament.stages), tournament.stage_count
        return words("tournament.league_running", stage=stage, stages=stages)
    final = is_final(tournament.stages[-1])
    return words(
        "tournament.final" if final else "tournament.running", stage=len(tournament.stages)
    )


def tournament_plan(words: Words, tournament: replies.Tournament) -> str:
    plan = words(
        "tournament.plan",
        size=tournament.table_size,
        rounds=rules.match_length(words, tournament.rounds, 0),
        preset=rules.preset(words, tournament.rules),
    )
    if tournament.state == "open":
        players = len(tournament.entrants) + len(tournament.not_entered)
        size, rounds, stages = tournament.table_size, tournament.rounds, tournament.stage_count
        plan += f" {duration(words, size, rounds, stages, players)}"
    if tournament.format != "league":
        return plan
    league = words("tournament.league", count=tournament.stage_count)
    bots = words("tournament.bots_fill") if tournament.bots else ""
    return f"{league} {plan} {bots}".strip()


def ranking(words: Words, format: str | None, game: Rules) -> str:
    if format == "league":
        return words("tournament.ranking.league")
    return words.form("tournament.ranking", "wins" if game.rank_by == "wins" else game.score)


def tournament_ranking(words: Words, tournament: replies.Tournament) -> str:
    return ranking(words, tournament.format, tournament.rules)


def league_lines(words: Words, tournament: replies.Tournament) -> dict[str, str]:
    """The standings, by name."""
    lines, places = {}, tournament_places(tournament)
    for s in tournament.standings:
        rank = places.get(s.name, "-")
        name = f"{s.name} ({words('tournament.withdrawn')})" if s.withdrawn else s.name
        figures = {"score": s.score, "wins": s.wins, "points": s.points}
        lines[s.name] = words.form(
            "tournament.standing", tournament.rules.score, rank=rank, name=name, **figures
        )
    return lines


def ties(words: Words, tournament: replies.Tournament, me: str) -> list[str]:
    """What broke the ties that matter to this player: for first place, their own, or to go on."""
    found = []
    if tournament.format == "league":
        places = tournament_places(tournament)
        ranked = [s for s in tournament.standings if s.stages and not s.withdrawn]
        for ahead, behind in pairwise(ranked):
            matters = places.get(ahead.name) == 1 or me in (ahead.name, behind.name)
            if matters and places.get(ahead.name) != places.get(behind.name):
                found += tie_break(words, ahead, behind, ("score", "wins", "points"), "score")
        return found
    for stage in tournament.stages[-2:]:
        for heat in stage.heats:
            cut = [s for s in heat.standings[stage.through - 1 :][:2] if not s.withdrawn]
            if heat.done and len(cut) == 2 and (is_final(stage) or me in (s.name for s in cut)):
                found += tie_break(words, cut[0], cut[1], ranking_figures(tournament.rules), "lot")
    return found


def mid_round(words: Words, tournament: replies.Tournament) -> str:
    names = some_names(words, tournament.mid_round)
    return words("tournament.mid_round", names=names) if names else ""


def stage_title(
    words: Words, number: int, stage: Stage, tournament: replies.Tournament | None = None
) -> str:
    if tournament and tournament.format == "league":
        return words("waiting.stage", stage=number)
    if is_final(stage):
        return words("tournament.final_stage")
    return words("tournament.stage", stage=number, through=stage.through)


def heat_title(words: Words, heat: Heat, rounds: int) -> str:
    return f"{heat.table} ({words('tournament.done') if heat.done else f'{heat.played}/{rounds}'})"
