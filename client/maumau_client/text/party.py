"""The room beyond one table: the list of tables, the leaderboard, the tournament."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from maumau_protocol import replies
from maumau_protocol.link.discovery import Found
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules import Rules
from maumau_protocol.views import (
    Heat,
    LeagueStanding,
    Moment,
    PartyInfo,
    Result,
    Score,
    SeatView,
    Settings,
    Stage,
    Standing,
    TableInfo,
    TableView,
    Versus,
)

from ..start.options import StartOptions
from ..state.model import Model, by_place, name_at
from ..state.session import Session
from . import rules
from .log import about
from .words import Words

_MOST_NAMED = 8
# Simulated rounds of the classic game take 18 turns at a table of two, 28 at four and 52 at twelve.
_TURNS_IN_A_ROUND, _TURNS_FOR_EACH_SEAT = 13, 3.4
_SECONDS_A_TURN, _SECONDS_BETWEEN_ROUNDS = 5, 10  # Guesses.
_Ranked = SeatView | Standing | LeagueStanding


def ways_to_play(
    words: Words, options: StartOptions, found: list[Found]
) -> list[tuple[str, StartOptions]]:
    """The menu for someone who gave no address."""
    ways = []
    for server in found:
        info, address = server.info, server.address
        label = words(
            "find.server", name=info.name, address=address, people=info.people, tables=info.tables
        )
        ways.append((label, replace(options, address=address)))
    if not (options.wall or options.watch or options.tournament):
        ways.append((words("find.solo"), replace(options, solo=True, table=None)))
    return [*ways, (words("find.serve"), replace(options, serve=True))]


def no_single_server(words: Words, found: list[Found]) -> str:
    addresses = ", ".join(str(server.address) for server in found)
    if found:
        return words("several_found", addresses=addresses)
    return f"{words('none_found')} {words('find.help')}"


def named(words: Words, name: str, bot: object) -> str:
    return f"{name} ({words('seat.bot')})" if bot else name


def scorer(words: Words, score: Score) -> str:
    return named(words, score.name, score.bot)


def title(info: PartyInfo) -> str:
    """Return a party's name, or its date if it has none."""
    return info.title or time.strftime("%Y-%m-%d", time.localtime(info.began % 2**32))


def table_state(words: Words, table: TableInfo, tournament: replies.Tournament | None) -> str:
    heats = tournament.stages[-1].heats if tournament and tournament.stages else ()
    if table.stage and any(heat.done and heat.table == table.name for heat in heats):
        return words("tournament.done")
    if table.locked and table.state == "waiting":
        return words("state.locked")
    return words.form("state", table.state, state=table.state, round=table.round)


def table_players(words: Words, table: TableInfo) -> str:
    return ", ".join(_seated(words, seat) for seat in table.seats) or words("nobody")


def _seated(words: Words, seat: SeatView) -> str:
    if seat.offline:
        return f"{seat.name} ({words('seat.offline')})"
    return named(words, seat.name, seat.bot)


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


def split_offer(words: Words, model: Model) -> list[str]:
    if not (model.is_host and model.is_crowded) or model.in_match or model.moves_to:
        return []
    return [words.how_to("split.offer")]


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


def round_score(words: Words, game: Rules, result: Result, won: bool, points: int) -> str:
    """What a round has cost a player, or brought its winner."""
    if game.score == "collect":
        collected = sum(result.points) - points + result.bonus
        return words(
            "result.collects" if won else "result.gives", count=collected if won else points
        )
    if won:
        return words("result.bonus", count=result.bonus) if result.bonus else "√"
    return words("result.costs", count=points)


def _tie(words: Words, ahead: _Ranked, behind: _Ranked, by: Sequence[str], last: str) -> list[str]:
    """If two are level on the first figure of `by`, says which later one decided."""
    differing = (key for key in by if getattr(ahead, key) != getattr(behind, key))
    if (decider := next(differing, last)) == by[0]:
        return []
    level, decided = words(f"tie.level.{by[0]}"), words(f"tie.by.{decider}")
    return [words("tie", ahead=ahead.name, behind=behind.name, level=level, decided=decided)]


def _figures(game: Rules) -> tuple[str, str]:
    return ("wins", "points") if game.rank_by == "wins" else ("points", "wins")


def match_order(words: Words, settings: Settings) -> str:
    """What the places at a table go by."""
    if settings.eliminates:
        return words("result.lasted")
    if settings.rules.rank_by == "wins":
        return words("result.most_wins")
    return words.form("result.best", settings.rules.score)


def why_won(words: Words, table: TableView) -> str:
    """What decided the match."""
    seats = [seat for seat in by_place(table.seats) if seat.place]
    by = _figures(table.settings.rules)
    if [seat.name for seat in seats] == list(table.winners) and len(seats) == 1:
        return words("result.walkover")
    has_runner_up = [seat.place for seat in seats[:2]] == [1, 2] and not seats[1].out
    if has_runner_up and (tie_break := _tie(words, seats[0], seats[1], by, by[0])):
        return tie_break[0]
    if table.settings.eliminates and sum(not seat.out for seat in seats) != 1:
        # Its rounds ran out, or the last players went out together. So the score decided.
        return match_order(words, replace(table.settings, match_points=0))
    return match_order(words, table.settings)


def stars_won(words: Words, table: TableView, me: str) -> list[str]:
    """What the last round has earned its winner for the party."""
    if not (table.result and table.result.stars):
        return []
    winner = name_at(table.players, table.result.winner)
    return [
        about(words, "result.stars", winner, me, stars=words("stars", count=table.result.stars))
    ]


def ties(words: Words, tournament: replies.Tournament, me: str) -> list[str]:
    """What broke the ties that matter to this player: for first place, their own, or to go on."""
    found = []
    if tournament.format == "league":
        places = tournament_places(tournament)
        ranked = [s for s in tournament.standings if s.stages and not s.withdrawn]
        for ahead, behind in pairwise(ranked):
            matters = places.get(ahead.name) == 1 or me in (ahead.name, behind.name)
            if matters and places.get(ahead.name) != places.get(behind.name):
                found += _tie(words, ahead, behind, ("score", "wins", "points"), "score")
        return found
    for stage in tournament.stages[-2:]:
        for heat in stage.heats:
            cut = [s for s in heat.standings[stage.through - 1 :][:2] if not s.withdrawn]
            if heat.done and len(cut) == 2 and (is_final(stage) or me in (s.name for s in cut)):
                found += _tie(words, cut[0], cut[1], _figures(tournament.rules), "lot")
    return found


def records(words: Words, model: Model) -> dict[str, str]:
    """How the player has done against each level of bots."""
    lines = {}
    for level in BOT_LEVELS:
        record = model.versus.get(level) or Versus(level, 0, 0, 0, 0)
        lines[level] = words(
            "solo.record",
            level=words(f"level.{level}"),
            count=record.rounds,
            wins=record.wins,
            streak=record.streak,
            best=record.best_streak,
        )
    return lines


def solo_standing(words: Words, model: Model) -> list[str]:
    """The record against these bots, and the offer of stronger ones."""
    lines = [records(words, model)[model.bot_level]] if model.bot_level else []
    if level := model.next_level:
        lines.append(words.how_to("solo.offer", level=words(f"level.{level}")))
    return lines


def some_names(words: Words, names: Sequence[str]) -> str:
    shown, more = ", ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{shown} {words('more', count=more)}" if more > 0 else shown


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


def standby(words: Words, name: str | None) -> str:
    return words("standby.held_by", name=name) if name else words("standby.none")


def standby_offers(words: Words, party: replies.Party) -> list[str]:
    names = ", ".join(party.standby_offers)
    return [words("standby.offers", names=names)] if names else []


def how_to_join(words: Words, session: Session) -> list[str]:
    """What to tell a friend, with or without the client."""
    welcome, address = session.model.welcome, session.address_for_friends
    if session.options.solo or not welcome.addresses:
        return []
    download = [words("join.download", address=address.with_port)] if welcome.download else []
    return [words("join.command", address=address.for_shell), *download]


def server_lines(words: Words, session: Session) -> list[str]:
    model, lines = session.model, [words("server.encrypted", fingerprint=session.link.fingerprint)]
    if model.party.title:
        lines.append(words("server.party", title=model.party.title))
    if model.party.organisers:
        lines.append(words("server.organisers", names=", ".join(model.party.organisers)))
    return [*lines, standby(words, model.standby)] if model.standby else lines


def about_server(words: Words, session: Session) -> list[str]:
    return how_to_join(words, session) + server_lines(words, session)


def moment(words: Words, moment: Moment) -> str:
    return words.form(
        "moment",
        moment.kind,
        name=moment.name,
        table=moment.table,
        count=moment.count,
        card=words.card(moment.card) if moment.card else "",
    )
