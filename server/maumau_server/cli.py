"""The command line of `maumau-server`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from maumau_protocol.link.address import DEFAULT_PORT, Address
from maumau_protocol.requests import BOT_LEVELS, TOURNAMENT_FORMATS
from maumau_protocol.rules import PRESETS, TABLE_SETTINGS
from maumau_protocol.system.command_line import (
    FAILED,
    WRONG_USAGE,
    Parser,
    folder,
    number,
    run_command,
)
from maumau_protocol.system.computer import data_folder
from maumau_protocol.system.files import UnreadableFile
from maumau_protocol.views import Settings

from .commands import InputError, admin, export, replay, rules, scores, serve, simulate
from .context import Pace
from .network import limits
from .network.certificate import KeyFileError
from .network.listener import ListenError
from .standby.stream import StandbyError
from .store.errors import StoreError
from .tables.registry import MAX_BOTS
from .tournament.tournament import MAX_ENTRANTS

Run = Callable[[argparse.Namespace], int]

_DEFAULT_COMMAND = "serve"


def _rule_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--preset", metavar="NAME", help=", ".join(PRESETS))
    add("--rules", metavar="FILE", help="a TOML file of house rules")
    add("--rule", metavar="NAME=VALUE", action="append", default=[], help="one house rule")


def _data_flag(parser: Parser) -> None:
    about = "where games are saved (default: %(default)s)"
    parser.add_argument("--data", metavar="DIR", type=folder, default=data_folder(), help=about)


def _json_flag(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!a} is not a HOST or HOST:PORT") from None


def _serve_flags(parser: Parser) -> None:
    """A setting that is not typed is None, since a party that has moved here brings its own."""

    def figure(flag: str, kind: Callable[[str], float], default: float, about: str) -> None:
        metavar = "S" if flag.endswith(("seconds", "delay")) else "N"
        parser.add_argument(flag, metavar=metavar, type=kind, help=f"{about} (default: {default})")

    def switch(flag: str, about: str) -> None:
        name, on = flag.removeprefix("--").removeprefix("no-").replace("-", "_"), "no-" not in flag
        parser.add_argument(flag, dest=name, action="store_const", const=on, help=about)

    add, count = parser.add_argument, number(int, 1, 100_000)
    add("--bind", metavar="ADDR", help="listen on this address only (default: all)")
    figure("--port", number(int, 0, 65535), DEFAULT_PORT, "0 takes any free one")
    figure("--bots", number(int, 0, MAX_BOTS), 0, "bots at the server's own table")
    add("--bot-level", type=str.lower, choices=BOT_LEVELS, help="of new bots (default: normal)")
    figure("--bot-delay", number(float, 0, 60), Pace().bot_delay, "a bot's pause before it moves")
    turn_time: Callable[[str], float] = number(float, 0, TABLE_SETTINGS["turn_seconds"][0])
    figure("--turn-seconds", turn_time, Settings().turn_seconds, "time to move, 0 for no limit")
    figure("--call-seconds", number(float, 0, 60), Settings().call_seconds, "time to call Mau-Mau")
    about = "open a tournament that starts at N entrants"
    add("--tournament-at", metavar="N", type=number(int, 2, MAX_ENTRANTS), help=about)
    about = "of tournaments whose opener does not choose (default: knockout)"
    add("--tournament-format", type=str.lower, choices=TOURNAMENT_FORMATS, help=about)
    switch("--hints", "let players ask what a bot would play")
    add("--password", metavar="TEXT", help="also read from MAUMAU_PASSWORD")
    switch("--encrypted-only", "ask TLS of this computer's programs too")
    switch("--no-discovery", "do not answer clients that search the LAN")
    switch("--no-download", "do not hand out the client over HTTP")
    add("--no-save", action="store_true", help="keep nothing on disk")
    figure("--max-connections", count, limits.MAX_CONNECTIONS, "in all")
    figure("--max-per-address", count, limits.MAX_PER_ADDRESS, "connections from one address")
    add("--follow", metavar="HOST[:PORT]", type=_address, help="be that server's standby")
    add("--code", metavar="CODE", help="from `admin standby`; also read from MAUMAU_CODE")
    about = "as a standby, take over unasked when the host has been silent this long"
    add("--take-over-after", metavar="S", type=number(float, 0, 86400), help=about)
    parser.set_defaults(port=DEFAULT_PORT, password=os.environ.get("MAUMAU_PASSWORD") or None)
    # For the client's --solo and --serve: print the port, and stop when standard input closes.
    add("--child", action="store_true", help=argparse.SUPPRESS)


def _scores_flags(parser: Parser) -> None:
    _data_flag(parser)
    about = "an earlier party, by the number in the list"
    parser.add_argument("--party", metavar="N", type=number(int, 1, 10**9), help=about)


def _admin_flags(parser: Parser) -> None:
    parser.add_argument("words", metavar="COMMAND", nargs="+", help="see below")
    parser.add_argument(
        "--yes", action="store_true", help="ban although others share the address, or end mid-round"
    )
    parser.epilog = f"commands:\n{admin.USAGE}"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter


def _replay_flags(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="one record a line; - is standard input")


def _levels(text: str) -> list[str]:
    levels = [level.strip() for level in text.lower().split(",")]
    if len(levels) < 2 or not set(levels) <= set(BOT_LEVELS):
        raise argparse.ArgumentTypeError(f"list two or more of {','.join(BOT_LEVELS)}")
    return levels


def _simulate_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--bots", metavar="LEVEL,LEVEL...", type=_levels, required=True, help="one for each seat")
    add("--rounds", metavar="N", type=number(int, 1, 10**9), default=1000, help="(default: 1000)")
    add("--seed", metavar="S", type=int, help="the same seed gives the same result")


def make_parser() -> tuple[Parser, dict[str, Parser]]:
    """The parser of the whole command line, and that of each command."""
    parser = Parser("maumau-server")
    commands = parser.add_subparsers(dest="command")

    def command(name: str, about: str, run: Run, *flags: Callable[[Parser], None]) -> Parser:
        added = commands.add_parser(name, description=about, allow_abbrev=False)
        added.set_defaults(run=run)
        for add_flags in flags:
            add_flags(added)
        return added

    command("rules", "print the rules in force, as a rule file", rules.run, _rule_flags, _json_flag)
    command("replay", "tell or check round records", replay.run, _replay_flags, _json_flag)
    command("export", "print the finished rounds as records", export.run, _data_flag)
    command("scores", "print the leaderboard", scores.run, _scores_flags, _json_flag)
    about = "tell the running server what the organiser wants"
    command("admin", about, admin.run, _admin_flags, _data_flag, _json_flag)
    about = "play bots against each other"
    command("simulate", about, simulate.run, _simulate_flags, _rule_flags, _json_flag)

    listed = [f"  {name:10}{other.description}" for name, other in commands.choices.items()]
    about = "Hosts Mau-Mau for everyone on the LAN."
    hosting = command(_DEFAULT_COMMAND, about, serve.run, _serve_flags, _data_flag, _rule_flags)
    hosting.prog = parser.prog
    hosting.usage = "%(prog)s [options]\n       %(prog)s COMMAND [options]"
    hosting.epilog = "\n".join(["commands:", *listed])
    hosting.formatter_class = argparse.RawDescriptionHelpFormatter
    hosting.add_version()
    return parser, commands.choices


def _run(words: list[str]) -> int:
    parser, commands = make_parser()
    if not words or words[0] not in commands:
        words = [_DEFAULT_COMMAND, *words]
    args, extra = parser.parse_known_args(words)
    if extra and args.command == _DEFAULT_COMMAND and not extra[0].startswith("-"):
        parser.error(f"{extra[0]!a} is out of place: {', '.join(commands)} can be the first word")
    if extra:
        commands[args.command].error(f"{extra[0]!a} is not understood")
    run: Run = args.run
    try:
        return run(args)
    except (
        InputError,
        KeyFileError,
        ListenError,
        StandbyError,
        StoreError,
        UnreadableFile,
    ) as error:
        print(error, file=sys.stderr)
        return WRONG_USAGE if isinstance(error, InputError) else FAILED


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: _run(list(sys.argv[1:] if argv is None else argv)))
