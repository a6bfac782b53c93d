"""`scores`: the leaderboards."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime

from maumau_protocol.views import PartyInfo, Score

from ..saved_format import ALL_TIME
from ..store.history import history_in
from . import InputError


def run(args: argparse.Namespace) -> int:
    with history_in(args.data) as history:
        parties = {party.number: party for party in history.parties()}
        number = args.party or history.present_party()
        boards = {"evening": history.scores(number), "all_time": history.scores(ALL_TIME)}
    if args.party and args.party not in parties:
        raise InputError(f"There is no party {args.party}: without --party, they are listed.")
    if args.json:
        listed = boards | {"parties": parties.values()}
        print(json.dumps({name: list(map(asdict, rows)) for name, rows in listed.items()}))
        return 0
    party = parties.pop(number, None)
    title = _describe(party) if party and (party.title or args.party) else "This party"
    print(*_table(title, boards["evening"]), "", *_table("All time", boards["all_time"]), sep="\n")
    if parties:
        print("\nOther parties, for --party N")
        print(*(f"{number:4}  {_describe(party)}" for number, party in parties.items()), sep="\n")
    return 0


def _describe(party: PartyInfo) -> str:
    day = datetime.fromtimestamp(party.began).date()
    champions = f", won by {', '.join(party.champions)}" if party.champions else ""
    return f"{party.title or 'A party'} ({day}){champions}"


def _table(title: str, board: Sequence[Score]) -> Iterator[str]:
    yield title
    # The name comes last, where its width on screen cannot bend the columns.
    heading = "   #  rounds  wins  points  missed calls  matches won  name"
    yield heading if board else "   No rounds yet."
    for place, s in enumerate(board, 1):
        figures = f"{s.rounds:6}  {s.wins:4}  {s.points:6}  {s.missed_calls:12}  {s.match_wins:11}"
        yield f"{place:4}  {figures}  {s.name}{' (bot)' if s.bot else ''}"
