"""The command line of `maumau-client`."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import combinations

from maumau_protocol.system.awake import staying_awake
from maumau_protocol.system.command_line import (
    DONE,
    FAILED,
    WRONG_USAGE,
    Parser,
    folder,
    number,
    run_command,
    run_loop,
)
from maumau_protocol.system.computer import data_folder
from maumau_protocol.text import is_name, tidy, visible

from .failure import Failure
from .start.connect import Connector, Quit, move_code_in, parse_address
from .start.options import SOLO_BOTS, StartOptions
from .storage.profile import FACES, Profile
from .storage.saved_games import Games, read_file
from .text.words import LANGUAGES, Words, system_language

# No two flags of one group go together.
_CLASHES = [
    ("solo", "serve"),
    ("solo", "address"),
    ("solo", "table", "tournament", "wall"),
    ("solo", "watch", "tournament", "wall"),
    ("plain", "autoplay", "wall"),
    ("rounds", "tournament"),
    ("code", "solo", "wall"),
]


def _common_flags(parser: Parser, about_data: str = "", about_lang: str = "") -> None:
    parser.add_argument(
        "--data", metavar="DIR", type=folder, default=data_folder(), help=about_data
    )
    parser.add_argument("--lang", type=str.lower, choices=LANGUAGES, help=about_lang)


def make_parser(words: Words) -> Parser:
    parser = Parser("maumau-client", description=words("flag.about"), allow_abbrev=False)
    add = parser.add_argument
    add("address", metavar="HOST[:PORT]", nargs="?", help=words("flag.address"))
    for flag, metavar in (
        ("name", "NAME"),
        ("table", "NAME"),
        ("password", "TEXT"),
        ("code", "CODE"),
        ("preset", "NAME"),
        ("rules", "FILE"),
    ):
        add(f"--{flag}", metavar=metavar, help=words(f"flag.{flag}"))
    _common_flags(parser, words("flag.data"), words("flag.lang"))
    for flag in ("solo", "serve", "watch", "tournament", "wall", "plain", "ascii", "autoplay"):
        add(f"--{flag}", action="store_true", help=words(f"flag.{flag}"))
    for flag in ("bell", "four-colours", "motion"):
        add(f"--{flag}", action=argparse.BooleanOptionalAction, help=words(f"flag.{flag}"))
    add("--faces", type=str.lower, choices=("table", *FACES), help=words("flag.faces"))
    add("--rounds", metavar="N", type=number(int, 1, 10**9), help=words("flag.rounds"))
    add("--start-at", metavar="P", type=number(int, 2, 10**4), help=words("flag.start-at"))
    parser.add_version(words("flag.version"))
    return parser


def _start_options(parser: Parser, args: argparse.Namespace, words: Words) -> StartOptions:
    def shown(name: str) -> str:
        return "HOST" if name == "address" else f"--{name.replace('_', '-')}"

    for group in _CLASHES:
        for first, second in combinations(group, 2):
            if getattr(args, first) and getattr(args, second):
                parser.error(words("flags_clash", first=shown(first), second=shown(second)))
    for name in ("rounds", "start_at"):
        if getattr(args, name) and not args.autoplay:
            parser.error(words("flag_needs", first=shown(name), second="--autoplay"))
    for name in ("preset", "rules"):
        if getattr(args, name) is not None and not (args.solo or args.serve):
            needed = words.either(["--solo", "--serve"])
            parser.error(words("flag_needs", first=shown(name), second=needed))
    if args.code is not None and not move_code_in(args.code):
        raise Failure(words("move.bad_code"))
    if args.solo and (args.start_at or 0) > 1 + SOLO_BOTS:
        parser.error(words("flags_clash", first="--solo", second=f"--start-at {args.start_at}"))
    for name, complaint in ((args.name, "failed.bad_name"), (args.table, "refused.bad_table_name")):
        if name is not None and not is_name(tidy(name)):
            raise Failure(words(complaint))
    options = StartOptions(
        address=None if args.address is None else parse_address(words, args.address),
        name=args.name and tidy(args.name),
        table=args.table and tidy(args.table),
        password=visible(args.password or os.environ.get("MAUMAU_PASSWORD", "")) or None,
        solo=args.solo,
        serve=args.serve,
        watch=args.watch,
        tournament=args.tournament,
        wall=args.wall,
        autoplay=args.autoplay,
        rounds=args.rounds,
        start_at=args.start_at or StartOptions.start_at,
        move_code=args.code and move_code_in(args.code),
    )
    if args.rules is not None:
        game = read_file(words, args.rules, options.usual_settings, args.preset)
    elif args.preset is not None:
        game = Games(args.data, words).named(args.preset, options.usual_settings)
    else:
        return options
    return replace(options, settings=game)


def _remember_flags(profile: Profile, args: argparse.Namespace) -> None:
    flags = {name: getattr(args, name) for name in ("bell", "four_colours", "motion")}
    flags["language"] = args.lang
    profile.remember(**{name: value for name, value in flags.items() if value is not None})
    if args.faces:
        profile.remember(faces=None if args.faces == "table" else args.faces)


def _lacks_unicode() -> bool:
    # Python writes UTF-8 in the C locale too, though the terminal may not read it.
    locale = os.environ.get("LC_ALL") or ""
    return "utf" not in (sys.stdout.encoding or "").lower() or locale in ("C", "POSIX")


async def _connect_and_play(
    connector: Connector, options: StartOptions, plain: bool, profile: Profile, words: Words
) -> None:
    # Each frontend is imported only when it is used: autoplay starts without prompt_toolkit.
    if options.autoplay:
        from .autoplay import Autoplay

        game = connector.run(Autoplay(words))
    elif plain:
        from .line_mode.console import console
        from .line_mode.frontend import LineMode

        game = connector.run(LineMode(console(), profile, words))
    elif sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        from .fullscreen.frontend import full_screen

        game = full_screen(profile, words, connector.run)
    else:
        raise Failure(words("no_terminal"))
    gc.freeze()  # A collection that searched the imported modules would delay a key.
    gc.enable()
    with staying_awake(screen=True) if options.wall else nullcontext():
        await game


def _run(argv: Sequence[str] | None) -> int:
    # The language comes first, because --help and the complaints are in it.
    early = Parser("maumau-client", add_help=False, allow_abbrev=False)
    _common_flags(early)
    known, _ = early.parse_known_args(argv)
    profile = Profile(known.data)
    language = known.lang or profile.preferences.language or system_language()
    parser = make_parser(Words(language, _lacks_unicode()))
    args = parser.parse_args(argv)
    plain = args.plain or (
        os.environ.get("TERM") == "dumb" and sys.stdout.isatty() and not args.wall
    )
    words = Words(language, args.ascii or _lacks_unicode(), spoken=plain)
    try:
        options = _start_options(parser, args, words)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return WRONG_USAGE

    _remember_flags(profile, args)
    connector = Connector(options, profile, words)
    try:
        with suppress(Quit):
            run_loop(_connect_and_play(connector, options, plain, profile, words))
    except Failure as failure:
        print(failure, file=sys.stderr)
        return FAILED
    finally:
        if connector.parting_words:
            print(connector.parting_words, file=sys.stderr)
    return DONE


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: _run(argv))
