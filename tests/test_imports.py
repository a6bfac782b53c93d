"""Who may know of whom. docs/architecture.md gives the reasons."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

import maumau_protocol
from tests.support.source import ROOT, files_of


def imports_in(path):
    found, package = set(), ".".join(path.relative_to(ROOT).parts[1:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            found |= {f"{resolve_name(module, package)}.{alias.name}" for alias in node.names}
    return found


def imports_of(folder):
    assert files_of(folder)
    return {name for path in files_of(folder) for name in imports_in(path)}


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
        ("game", "asyncio socket sqlite3 time .bots .tables .room .store .network"),
        ("bots", "socket sqlite3 .room .store .network .game.round"),
        ("tables", "asyncio socket sqlite3 time .tournament .room .store .network"),
        ("tournament", "asyncio socket sqlite3 time .room .store .network"),
        ("room", "asyncio socket sqlite3 time .store .network"),
        ("store", "asyncio socket .tables .room .network"),
        ("network", "sqlite3 .game.round"),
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


def modules():
    """Each module of ours by name, with its file. A package is its __init__."""
    files = [path for part in ("protocol", "server", "client") for path in files_of(part)]
    names = (".".join(path.with_suffix("").relative_to(ROOT).parts[1:]) for path in files)
    return {name.removesuffix(".__init__"): path for name, path in zip(names, files, strict=True)}


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    ours = modules()
    graph = {
        module: {name if name in ours else name.rpartition(".")[0] for name in imports_in(path)}
        for module, path in ours.items()
    }
    assert "maumau_server.tables.table" in graph["maumau_server.tables.registry"]
    TopologicalSorter(graph).prepare()  # Raises CycleError, which lists the circle.


def test_a_table_changes_only_through_its_own_verbs():
    own = {"table", "seating", "running_round"}
    held = re.compile(r"\b(table|seat|running|host)\b|\.state\.")
    writes = [
        f"{path.name}: {ast.unparse(node)}"
        for path in files_of("server")
        if not (path.parent.name == "tables" and path.stem in own)
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute)
        and not isinstance(node.ctx, ast.Load)
        and held.search(f"{ast.unparse(node.value)}.")
    ]
    assert writes == []
