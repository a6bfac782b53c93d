"""`export` and `scores`: what the database knows of finished rounds."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from maumau_protocol.views import Score

from ..game.record import to_json
from ..store.history import history_in


def export(args: argparse.Namespace) -> int:
    with history_in(args.data) as history:
        for info, record in history.records():
            ended = datetime.fromtimestamp(info.ended, UTC).isoformat()
            print(to_json(record, round=info.record, table=info.table, ended=ended))
    return 0


def scores(args: argparse.Namespace) -> int:
    with history_in(args.data) as history:
        boards = {"evening": history.scores(all_time=False), "all_time": history.scores(True)}
    if args.json:
        print(json.dumps({span: list(map(asdict, board)) for span, board in boards.items()}))
    else:
        print(*_table("This evening", boards["evening"]), "", sep="\n")
        print(*_table("All time", boards["all_time"]), sep="\n")
    return 0


def _table(title: str, board: Sequence[Score]) -> Iterator[str]:
    yield title
    # The name comes last, where its width on screen cannot bend the columns.
    yield "   #  rounds  wins  points  missed calls  name" if board else "   No rounds yet."
    for place, s in enumerate(board, 1):
        figures = f"{place:4}  {s.rounds:6}  {s.wins:4}  {s.points:6}  {s.missed_calls:12}"
        yield f"{figures}  {s.name}{' (bot)' if s.bot else ''}"
