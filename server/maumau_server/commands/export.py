"""`export`: the finished rounds, as records."""

import argparse
from datetime import UTC, datetime

from ..game.record import to_json
from ..store.history import history_in


def run(args: argparse.Namespace) -> int:
    with history_in(args.data) as history:
        for info, record in history.records():
            ended = datetime.fromtimestamp(info.ended, UTC).isoformat()
            print(to_json(record, round=info.record, table=info.table, ended=ended))
    return 0
