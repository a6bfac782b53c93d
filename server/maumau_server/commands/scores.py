"""`scores`: the leaderboards."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime

from maumau_protocol.views import PartyInfo, Score, TournamentResult

from ..saved_format import ALL_TIME
from ..store.history import history_in
from . import InputError


def run(args: argparse.Namespace) -> int:
    with history_in(args.data) as history:
        parties = {party.number: party for party in history.parties()}
        number = args.party or history.present_party()
        boards = {"evening": history.scores(number), "all_time": history.scores(ALL_TIME)}
        tournaments = history.tournaments(number)
    if args.party and args.party not in parties:
        raise InputError(f"There is no party {args.party}: without --party, they are listed.")
    if args.json:
        listed = boards | {"parties": parties.values()}
        print(json.dumps({name: list(map(asdict, rows)) for name, rows in listed.items()}))
        return 0
    party = parties.pop(number, None)
    title = _describe(party) if party and (party.title or args.party) else "This party"
    print(*_table(title, boards["evening"]), sep="\n")
    for tournament in tournaments:
        print(*_tournament(tournament), sep="\n")
    print("", *_table("All time", boards["all_time"]), sep="\n")
    print("\nPlaces go by stars: a win earns one for each other person in the round.")
    if parties:
        print("\nOther parties, for --party N")
        print(*(f"{number:4}  {_describe(party)}" for number, party in parties.items()), sep="\n")
    return 0


def _describe(party: PartyInfo) -> str:
    day = datetime.fromtimestamp(party.began).date()
    champions = f", tournaments won by {', '.join(party.champions)}" if party.champions else ""
    return f"{party.title or 'A party'} ({day}){champions}"


def _table(title: str, board: Sequence[Score]) -> Iterator[str]:
    yield title
    # The name comes last, where its width on screen cannot bend the columns.
    heading = "   #  stars  rounds  wins  points  missed calls  matches won  name"
    yield heading if board else "   No rounds yet."
    for s in board:
        figures = f"{s.rounds:6}  {s.wins:4}  {s.points:6}  {s.missed_calls:12}  {s.match_wins:11}"
        yield f"{s.place or '-':>4}  {s.stars:5}  {figures}  {s.name}{' (bot)' if s.bot else ''}"


def _tournament(result: TournamentResult) -> Iterator[str]:
    goes_by = {"league": ", by score", "knockout": ", by the stage reached"}.get(result.format)
    yield f"\n{result.format.capitalize()}{goes_by or ''}"
    for each in result.places:
        note = " (withdrew)" if each.withdrawn else ""
        yield f"{each.place:4}  {each.figure if goes_by else '':5}  {each.name}{note}"
