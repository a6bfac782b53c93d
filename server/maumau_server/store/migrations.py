"""The database's layout, and bringing one of an earlier version up to it."""

import logging
import sqlite3
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from maumau_protocol.codec import ProtocolError, pack, read, to_plain
from maumau_protocol.text import name_key

from ..game.record import Record, from_before_format_4
from ..game.ruleset import TURN_ACTIONS, Action
from ..player_stats import PlayerStats, stats_in
from ..refusal import Refusal
from ..saved_format import JournalEntry
from .errors import Damage, StoreError, fields_in

DATABASE = "server.db"
APPLICATION_ID = 0x4D41554D  # "MAUM"

_ROUNDS_BETWEEN_REPORTS = 2000  # About a second's work.

log = logging.getLogger(__name__)

# Entry N takes a database from version N to N + 1. Released entries never change.
MIGRATIONS = [
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    INSERT INTO meta VALUES ('identity', lower(hex(randomblob(8))));
    CREATE TABLE tables (id INTEGER PRIMARY KEY, saved_at REAL NOT NULL, state BLOB NOT NULL);
    CREATE TABLE moves (
        table_id INTEGER NOT NULL, seq INTEGER NOT NULL, move BLOB NOT NULL,
        PRIMARY KEY (table_id, seq)
    ) WITHOUT ROWID;
    CREATE TABLE rounds (
        number INTEGER PRIMARY KEY, table_name TEXT NOT NULL, ended INTEGER NOT NULL,
        players INTEGER NOT NULL, winner TEXT NOT NULL, evening INTEGER NOT NULL,
        record BLOB NOT NULL
    );
    CREATE TABLE scores (
        evening INTEGER NOT NULL, key TEXT NOT NULL, bot INTEGER NOT NULL, name TEXT NOT NULL,
        rounds INTEGER NOT NULL, wins INTEGER NOT NULL, points INTEGER NOT NULL,
        missed_calls INTEGER NOT NULL,
        PRIMARY KEY (evening, key, bot)
    ) WITHOUT ROWID;
    """,
    # Evening 0 in `scores` is all time, so that no leaderboard has to be added up or sorted.
    """
    ALTER TABLE scores ADD COLUMN match_wins INTEGER NOT NULL DEFAULT 0;
    INSERT INTO scores SELECT 0, key, bot, name, r, w, p, m, 0 FROM (
        SELECT key, bot, name, sum(rounds) r, sum(wins) w, sum(points) p, sum(missed_calls) m,
        max(evening) FROM scores GROUP BY key, bot
    );
    CREATE INDEX ranking ON scores (evening, wins DESC, 1.0 * points / rounds, key);
    CREATE TABLE parties (evening INTEGER PRIMARY KEY, title TEXT NOT NULL, began INTEGER NOT NULL);
    INSERT INTO parties SELECT evening, '', min(ended) FROM rounds GROUP BY evening;
    CREATE TABLE champions (evening INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL);
    CREATE INDEX champions_by_evening ON champions (evening);
    CREATE TABLE hidden (key TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE set_aside (table_id INTEGER NOT NULL, at REAL NOT NULL, seq INTEGER, state);
    """,
    # `_move_to_journals` and `_recall_feats` complete this one.
    """
    CREATE TABLE journal (
        table_id INTEGER NOT NULL, number INTEGER NOT NULL, round INTEGER NOT NULL,
        at INTEGER NOT NULL, entry BLOB NOT NULL,
        PRIMARY KEY (table_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE owners (
        token_hash TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, line TEXT NOT NULL,
        PRIMARY KEY (name, token_hash)
    ) WITHOUT ROWID;
    CREATE INDEX owners_by_line ON owners (key);
    CREATE TABLE versus (
        key TEXT NOT NULL, level TEXT NOT NULL, rounds INTEGER NOT NULL, wins INTEGER NOT NULL,
        streak INTEGER NOT NULL, best_streak INTEGER NOT NULL,
        PRIMARY KEY (key, level)
    ) WITHOUT ROWID;
    ALTER TABLE parties ADD COLUMN ended INTEGER;
    ALTER TABLE parties ADD COLUMN rounds INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE feats (
        evening INTEGER NOT NULL, key TEXT NOT NULL, feats BLOB NOT NULL, PRIMARY KEY (evening, key)
    );
    CREATE TABLE arrivals (
        token_hash TEXT NOT NULL, name TEXT NOT NULL, address TEXT NOT NULL,
        is_local INTEGER NOT NULL, at REAL NOT NULL,
        UNIQUE (token_hash, name)
    );
    """,
    # A stored win becomes one star, which keeps the order of earlier parties. Of their tournaments
    # only the champion is known. `_add_stars_to_stats` and `_rename_catch` complete this one.
    """
    ALTER TABLE scores ADD COLUMN stars INTEGER NOT NULL DEFAULT 0;
    UPDATE scores SET stars = wins;
    DROP INDEX ranking;
    CREATE INDEX ranking ON scores (evening, stars DESC, wins DESC, 1.0 * points / rounds, key);
    CREATE TABLE places (
        evening INTEGER NOT NULL, contest INTEGER NOT NULL, kind TEXT NOT NULL,
        key TEXT NOT NULL, name TEXT NOT NULL,
        place INTEGER NOT NULL, figure INTEGER NOT NULL, withdrawn INTEGER NOT NULL
    );
    CREATE INDEX places_by_evening ON places (evening);
    INSERT INTO places SELECT evening, rowid, 'tournament', key, name, 1, 0, 0 FROM champions;
    INSERT INTO places SELECT evening, 0, 'match', key, name, 1, match_wins, 0 FROM scores
        WHERE evening AND match_wins AND NOT bot;
    DROP TABLE champions;
    """,
]


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """Raises for a database that is not ours, or is newer than this release."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Damage("it is not a Mau-Mau database")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{path} was written by a newer release and was left untouched: upgrade "
            "maumau-server, or use another --data folder."
        )
    return int(version)


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Each step is one transaction, so a crash leaves a whole database of some version."""
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN; {script}; PRAGMA application_id = {APPLICATION_ID}")
        if number == 3:
            _move_to_journals(db)
            _recall_feats(db)
        elif number == 4:
            _add_stars_to_stats(db)
            _rename_catch(db)
        db.execute(f"PRAGMA user_version = {number}")
        db.execute("COMMIT")


def _move_to_journals(db: sqlite3.Connection) -> None:
    """Before version 3 a table's row held its log and its round, and `moves` what came after."""
    for id, saved_at, state in db.execute("SELECT * FROM tables").fetchall():
        moves = db.execute(
            "SELECT seq, move FROM moves WHERE table_id = ? ORDER BY seq", [id]
        ).fetchall()
        # What cannot be read stays as it is, and is set aside when the server loads it.
        with suppress(ProtocolError, LookupError, TypeError, AttributeError):
            table = fields_in(state)
            entry = _first_entry(table, [fields_in(move) for _, move in moves])
            row = id, 1, entry["round"], int(saved_at), pack(entry)
            db.execute("UPDATE tables SET state = ? WHERE id = ?", (pack(_with_owners(table)), id))
            db.execute("INSERT INTO journal VALUES (?,?,?,?,?)", row)
            db.execute("DELETE FROM moves WHERE table_id = ?", [id])
    db.execute("INSERT INTO set_aside SELECT table_id, 0, seq, move FROM moves")
    db.execute("DROP TABLE moves")
    for (blob,) in db.execute("SELECT value FROM meta WHERE key = 'tournament'").fetchall():
        with suppress(ProtocolError, TypeError):
            fields = fields_in(blob)  # Version 1 has most of them inside "view".
            flat = pack(fields.pop("view", {}) | fields)
            db.execute("UPDATE meta SET value = ? WHERE key = 'tournament'", [flat])


def _first_entry(table: dict[str, Any], moves: list[dict[str, Any]]) -> dict[str, Any]:
    entry = {key: table[key] for key in ("seq", "decision")}
    entry |= {"table": table["id"], "number": 1, "events": table["log"], "round": 0}
    if not (deal := table.get("round")):
        return entry
    earlier = len(deal["actions"])
    deal["actions"] += [move["action"] for move in moves]
    deal["shuffles"] = deal.get("shuffles", []) + [s for m in moves for s in m.get("shuffles", ())]
    with suppress(Refusal, ValueError):  # The server will fail in the same way, and report it.
        record = from_before_format_4(read(Record, deal))
        round = record.deal()
        for number, action in enumerate(record.actions):
            decides = action.do in TURN_ACTIONS or action == Action(round.turn, "leave")
            events = round.apply(action)
            if number >= earlier:
                entry["events"] += map(to_plain, events)
                entry["seq"] += len(events)
                entry["decision"] += decides
    return entry | {
        "round": 1,
        "deal": deal,
        "turn_used": 0 if moves else table.get("turn_used", 0),
    }


def _with_owners(table: dict[str, Any]) -> dict[str, Any]:
    """A score goes to whoever has the seat. That of someone who has left stays without an owner."""
    seats = {name_key(seat["name"]): seat for seat in table["seats"]}
    tallies = [
        tally | {"name": seat["name"], "owner": seat}
        if (seat := seats.get(name_key(tally["name"])))
        else tally
        for tally in table["tallies"]
    ]
    dealt = [
        seats.get(name_key(name))
        or {"name": name, "bot": "normal" if n in table.get("bots_dealt", ()) else None}
        for n, name in enumerate(table.get("players", ()))
    ]
    match = {key: table[key] for key in ("played", "winners", "sheet") if key in table}
    return table | {"match": match | {"tallies": tallies}, "dealt": dealt, "log": (), "round": None}


def _recall_feats(db: sqlite3.Connection) -> None:
    """So that earlier parties have their awards too. A damaged round adds nothing to them."""
    (total,) = db.execute("SELECT count(*) FROM rounds").fetchone()
    rounds: Counter[int] = Counter()
    feats: dict[tuple[int, str], PlayerStats] = {}
    for party, blob in db.execute("SELECT evening, record FROM rounds ORDER BY number"):
        if total > _ROUNDS_BETWEEN_REPORTS and rounds.total() % _ROUNDS_BETWEEN_REPORTS == 0:
            log.warning("Upgrading the saved games: %d of %d rounds done.", rounds.total(), total)
        rounds[party] += 1
        with suppress(ProtocolError, Refusal, ValueError):
            record = from_before_format_4(read(Record, fields_in(blob)))
            round = record.deal()
            for action in record.actions:
                round.apply(action)
            for seat, own in enumerate(stats_in(round)):
                line, won = (party, name_key(record.players[seat])), seat == round.winner
                own = replace(own, won=(rounds[party],) * won)
                feats[line] = feats.get(line, PlayerStats()).plus(own)
    db.executemany(
        "UPDATE parties SET rounds = ? WHERE evening = ?", [(n, p) for p, n in rounds.items()]
    )
    db.executemany(
        "INSERT INTO feats VALUES (?,?,?)", [(*key, pack(f)) for key, f in feats.items()]
    )


def _add_stars_to_stats(db: sqlite3.Connection) -> None:
    for row, blob in db.execute("SELECT rowid, feats FROM feats").fetchall():
        with suppress(ProtocolError):  # Damage is reported to whoever asks for those results.
            stats = read(PlayerStats, fields_in(blob))
            with_stars = pack(replace(stats, stars=stats.won))
            db.execute("UPDATE feats SET feats = ? WHERE rowid = ?", (with_stars, row))


def _rename_catch(db: sqlite3.Connection) -> None:
    """In finished and running rounds. A table's own settings keep the word, for its next round."""
    mentions = [pack("catch")]
    for number, blob in db.execute(
        "SELECT number, record FROM rounds WHERE instr(record, ?)", mentions
    ).fetchall():
        with suppress(ProtocolError):
            record = from_before_format_4(read(Record, fields_in(blob)))
            db.execute("UPDATE rounds SET record = ? WHERE number = ?", (pack(record), number))
    for (blob,) in db.execute(
        "SELECT entry FROM journal WHERE instr(entry, ?)", mentions
    ).fetchall():
        with suppress(ProtocolError):
            entry = read(JournalEntry, fields_in(blob))
            renamed = pack(replace(entry, deal=entry.deal and from_before_format_4(entry.deal)))
            update = "UPDATE journal SET entry = ? WHERE table_id = ? AND number = ?"
            db.execute(update, (renamed, entry.table, entry.number))
