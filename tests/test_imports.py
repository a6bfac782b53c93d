"""Who may know of whom. docs/architecture.md gives the reasons."""

import ast
import sys
from importlib.util import resolve_name

import pytest

import maumau_protocol
from tests.support.source import ROOT, files_of


def imports_of(folder):
    found = set()
    assert files_of(folder)
    for path in files_of(folder):
        package = ".".join(path.relative_to(ROOT).parts[1:-1])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                found |= {f"{resolve_name(module, package)}.{alias.name}" for alias in node.names}
    return found


@pytest.mark.parametrize(
    ("part", "allowed"),
    [
        ("protocol", {"maumau_protocol", "msgpack"}),
        ("server", {"maumau_protocol", "maumau_server"}),
        ("client", {"maumau_protocol", "maumau_client", "prompt_toolkit"}),
    ],
)
def test_packages(part, allowed):
    assert {name.split(".")[0] for name in imports_of(part)} - sys.stdlib_module_names == allowed


@pytest.mark.parametrize(
    ("layer", "unknown"),
    [
        ("game", "asyncio socket sqlite3 time .bots .tables .lobby .store .network"),
        ("bots", "socket sqlite3 .lobby .store .network .game.round"),
        ("tables", "asyncio socket sqlite3 time .tournament .lobby .store .network"),
        ("tournament", "asyncio socket sqlite3 time .lobby .store .network"),
        ("lobby", "asyncio socket sqlite3 time .store .network"),
        ("store", "asyncio socket .tables .lobby .network"),
        ("network", "sqlite3 .game.round .game.pack"),
    ],
)
def test_layers_of_the_server(layer, unknown):
    imported = imports_of(f"server/maumau_server/{layer}")
    barred = tuple(f"{name}." for name in unknown.split())
    assert [n for n in imported if f"{n.removeprefix('maumau_server')}.".startswith(barred)] == []


def test_the_public_names_stay():
    released = "PRESETS SUITS VERSION Address Link LinkError Offline Rules rank_of suit_of"
    released += " events replies requests views"
    assert set(released.split()) <= set(maumau_protocol.__all__) <= set(dir(maumau_protocol))
