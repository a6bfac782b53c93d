"""The room beyond one table: the list of tables, the leaderboard, the server."""

import time
from collections.abc import Sequence
from dataclasses import replace

from maumau_protocol import replies
from maumau_protocol.link.discovery import Found
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.rules import Rules
from maumau_protocol.views import (
    LeagueStanding,
    Moment,
    PartyInfo,
    Result,
    Score,
    SeatView,
    Settings,
    Standing,
    TableInfo,
    TableView,
    Versus,
)

from ..start.options import StartOptions
from ..state.model import Model, by_place, name_at
from ..state.session import Session
from .log import about
from .words import Words

_MOST_NAMED = 8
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


def split_offer(words: Words, model: Model) -> list[str]:
    if not (model.is_host and model.is_crowded) or model.in_match or model.moves_to:
        return []
    return [words.how_to("split.offer")]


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


def tie_break(
    words: Words, ahead: _Ranked, behind: _Ranked, by: Sequence[str], last: str
) -> list[str]:
    """If two are level on the first figure of `by`, says which later one decided."""
    differing = (key for key in by if getattr(ahead, key) != getattr(behind, key))
    if (decider := next(differing, last)) == by[0]:
        return []
    level, decided = words(f"tie.level.{by[0]}"), words(f"tie.by.{decider}")
    return [words("tie", ahead=ahead.name, behind=behind.name, level=level, decided=decided)]


def ranking_figures(game: Rules) -> tuple[str, str]:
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
    by = ranking_figures(table.settings.rules)
    if [seat.name for seat in seats] == list(table.winners) and len(seats) == 1:
        return words("result.walkover")
    has_runner_up = [seat.place for seat in seats[:2]] == [1, 2] and not seats[1].out
    if has_runner_up and (reason := tie_break(words, seats[0], seats[1], by, by[0])):
        return reason[0]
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
