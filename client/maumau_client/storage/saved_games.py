"""The games that a player can choose from: the presets, and the rule files in their data folder."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from maumau_protocol.rules import PRESETS, RulesError, is_allowed
from maumau_protocol.rules.spelling import nearest, plain_name
from maumau_protocol.system.files import make_private_folder, write_private
from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..failure import Failure
from ..text import rules as phrases
from ..text.words import Words

MAX_SAVED = 200
# Notepad adds ".txt" unasked, and macOS leaves hidden "._" companions on other disks.
_RULE_FILE = re.compile(r"([^.].*?)(\.toml)+(\.txt)?\Z", re.IGNORECASE | re.DOTALL)
# A list shows these presets under their group, the text "games.GROUP", and the rest by themselves.
GROUPS = {
    "alpine": ("german", "skat", "neunerln", "swiss", "tschau_sepp"),
    "east": ("makao", "prsi", "prsi_places", "faraon", "101"),
    "west": ("crazy_eights", "pesten", "switch", "americain", "brazil"),
    "points": ("101_points", "crazy_eights_points"),
}
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class Game(NamedTuple):
    name: str  # As it is typed.
    settings: Settings
    path: Path | None = None  # None for a preset.
    problem: str = ""  # Why its file cannot be used.


def read_file(
    words: Words, path: Path | str, base: Settings, preset: str | None = None
) -> Settings:
    """Raises Failure."""
    from maumau_protocol.rules import rule_files

    try:
        return rule_files.settings_from(preset, path, base=base)
    except rule_files.RuleFileError as error:
        where = words("file.where", path=error.path, line=error.line) if error.line else ""
        guess = f" {words('file.nearest', nearest=error.nearest)}" if error.nearest else ""
        raise Failure(where + _mistake(words, error.code, dict(error.values)) + guess) from None


def _mistake(words: Words, code: str, values: dict[str, object]) -> str:
    if isinstance(cause := values.get("cause"), RulesError):
        values["cause"] = phrases.why_unplayable(words, cause)
    if "allowed" in values:
        allowed = str(values["allowed"])
        values["allowed"] = re.sub(r" (or|to) ", lambda m: f" {words(f'file.{m[1]}')} ", allowed)
    return words(f"file.{code}", **values)


class Games:
    """Methods that can fail raise Failure."""

    def __init__(self, folder: Path, words: Words) -> None:
        self._words = words
        self._saved = folder / "rules"
        self._last = folder / "last-rules.toml"

    def all(self, base: Settings) -> list[Game]:
        """The player's own come first. `base` gives the times that a game does not set."""
        presets = [Game(name, base.with_preset(name)) for name in PRESETS]
        return self._own(base) + presets

    def grouped(self, base: Settings) -> tuple[list[Game], dict[str, list[Game]]]:
        """A short list for newcomers, with the player's own games, and the groups of the rest."""
        games = self.all(base)
        presets = {game.name: game for game in games if not game.path}
        groups = {group: [presets.pop(name) for name in names] for group, names in GROUPS.items()}
        first = sorted(presets.values(), key=lambda game: game.name == "blank")
        return [game for game in games if game.path] + first, groups

    def _own(self, base: Settings) -> list[Game]:
        paths: list[Path] = []
        with suppress(OSError):
            paths = [
                p for p in self._saved.iterdir() if _RULE_FILE.fullmatch(p.name) and p.is_file()
            ]
        return [self._read(path, base) for path in sorted(paths)[:MAX_SAVED]]

    def _read(self, path: Path, base: Settings) -> Game:
        name = tidy(_RULE_FILE.sub(r"\1", path.name))[:30].strip()
        try:
            settings = read_file(self._words, path, base)
        except Failure as failure:
            return Game(name, base, path, str(failure))
        rules = replace(settings.rules, name=settings.rules.name or name)
        return Game(rules.name, replace(settings, rules=rules), path)

    def named(self, typed: str, base: Settings) -> Settings:
        games = self.all(base)
        names = {plain_name(self.title(game)): game for game in games}
        names |= {plain_name(game.name): game for game in reversed(games)}
        if (game := names.get(plain_name(typed))) is None:
            near = nearest(typed, [game.name for game in games])
            raise Failure(self._words("plain.nearest", text=typed, nearest=near))
        if game.problem:
            raise Failure(game.problem)
        return game.settings

    def title(self, game: Game) -> str:
        return game.name if game.path else self._words(f"preset.{game.name}")

    def existing(self, name: str) -> Path | None:
        """The file that saving under this name would replace."""
        same = (game for game in self._own(Settings()) if plain_name(game.name) == plain_name(name))
        return next((game.path for game in same), None)

    def check_name(self, name: str) -> None:
        if not name or not is_allowed("name", name):
            raise Failure(self._words("games.bad_name"))
        if plain_name(name) in PRESETS:
            raise Failure(self._words("games.preset_name", name=name))

    def save(self, name: str, settings: Settings) -> Path:
        self.check_name(name)
        try:
            path = self.existing(name) or self._free_path(name)
            self._write(path, replace(settings, rules=replace(settings.rules, name=name)))
        except OSError as error:
            text = self._words("games.not_saved", folder=self._saved, reason=error.strerror)
            raise Failure(text) from None
        return path

    def _free_path(self, name: str) -> Path:
        if len(self._own(Settings())) >= MAX_SAVED:
            raise Failure(self._words("games.too_many", count=MAX_SAVED, folder=self._saved))
        stem = re.sub(r"\W+", "-", name.lower()).strip("-")
        if not stem or _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem = f"game-{stem}".strip("-")
        paths = (self._saved / (f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
        return next(path for path in paths if not path.exists())

    def last(self) -> Settings | None:
        """What the player last set as a table's host."""
        with suppress(Failure, OSError):
            if self._last.exists():
                return read_file(self._words, self._last, Settings())
        return None

    def remember_last(self, settings: Settings) -> None:
        with suppress(OSError):  # The player has been told at the start if nothing can be saved.
            self._write(self._last, settings)

    def _write(self, path: Path, settings: Settings) -> None:
        from maumau_protocol.rules.rule_listing import rule_file_text

        make_private_folder(self._last.parent)
        path.parent.mkdir(exist_ok=True)
        write_private(path, rule_file_text(settings))
