"""Do the nearest tests notice a bug? Plants small ones, one at a time, in a copy of the source.

    python -m tests.bench.plant_bugs --seed 1 --count 80 [PLACE...]

A place is a folder, a module, or "server" or "client" for the folders that hold its logic.
A module's nearest tests are those in the folder that mirrors its own, its own test file first.
A survivor needs a test, unless it changes nothing that anyone could observe.
"""

import argparse
import ast
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PACKAGES = ("protocol", "server", "client")
LOGIC = {
    "server": ("game", "room", "tables", "tournament", "store"),
    "client": ("actions", "state", "text", "line_mode", "storage"),
}
PAIRS = [
    (ast.Eq, ast.NotEq),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
]
OTHER = dict(PAIRS) | {second: first for first, second in PAIRS}


class Bug(NamedTuple):
    module: Path  # From the root
    node: ast.AST
    instead: ast.AST

    def planted_in(self, source: bytes) -> bytes:
        lines, node = source.splitlines(keepends=True), self.node
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :]
        new = ast.unparse(self.instead)
        new = f"({new})" if isinstance(node, ast.expr) else new
        return b"".join([before, new.encode(), after, *lines[node.end_lineno :]])

    def __str__(self):
        old, new = ast.unparse(self.node), ast.unparse(self.instead)
        return f"{self.module.as_posix()}:{self.node.lineno}: {old}  ->  {new}"


def slips(node):
    """What someone might have written instead of this node."""
    match node:
        case ast.Compare(left, ops, right):
            for n, op in enumerate(ops):
                yield ast.Compare(left, [*ops[:n], OTHER[type(op)](), *ops[n + 1 :]], right)
        case ast.BoolOp(op, values):
            yield ast.BoolOp(OTHER[type(op)](), values)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield ast.BinOp(left, OTHER[type(op)](), right)
        case ast.AugAssign(target, ast.Add() | ast.Sub() as op, value):
            yield ast.AugAssign(target, OTHER[type(op)](), value)
        case ast.Constant(value) if type(value) is int:
            yield ast.Constant(value + 1)
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.Expr(ast.Call()) | ast.Assign([ast.Attribute() | ast.Subscript()]) | ast.Raise():
            yield ast.Pass()


def logic_in(node, in_function=False):
    """The nodes inside functions. F-strings are left out: Python 3.11 misplaces their parts."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.JoinedStr):
            if in_function:
                yield child
            is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
            yield from logic_in(child, in_function or is_function)


def modules_in(place):
    paths = [ROOT / place / f"maumau_{place}" / name for name in LOGIC.get(place, ())]
    for path in paths or [ROOT / place]:
        yield from [path] if path.is_file() else sorted(path.rglob("*.py"))


def possible_bugs(places):
    for path in dict.fromkeys(path for place in places for path in modules_in(place)):
        for node in logic_in(ast.parse(path.read_bytes())):
            yield from (Bug(path.relative_to(ROOT), node, slip) for slip in slips(node))


def nearest_tests(module):
    """server/maumau_server/tables/ has tests/server/tables/, but game/ has tests/game/."""
    package, _, *inner = module.parent.parts
    mirrors = Path("tests", package, *inner), Path("tests", *inner), Path("tests", package)
    folder = next(mirror for mirror in mirrors if (ROOT / mirror).is_dir())
    files = sorted(path.relative_to(ROOT) for path in (ROOT / folder).glob("test_*.py"))
    return sorted(files, key=lambda path: path.name != f"test_{module.name}")


def tests_pass(copy, tests, seconds):
    """A bug that makes them hang is caught too."""
    path = os.pathsep.join(str(copy / package) for package in PACKAGES)
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", "-p", "no:cacheprovider", *tests]
    environment = os.environ | {"PYTHONPATH": path}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        done = subprocess.run(
            command, cwd=copy, env=environment, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


def write(path, source):
    """Python would trust the bytecode of another text with the same size and second."""
    path.write_bytes(source)
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        compiled.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("places", nargs="*", default=list(LOGIC), metavar="PLACE")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=80)
    parser.add_argument("--seconds", type=float, default=120, help="the time limit for each bug")
    options = parser.parse_args()
    if not (bugs := list(possible_bugs(options.places))):
        parser.error("there is no code in these places")
    bugs = random.Random(options.seed).sample(bugs, min(options.count, len(bugs)))
    caught, sound = 0, set()
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary, "copy")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for bug in bugs:
            tests, source = nearest_tests(bug.module), (copy / bug.module).read_bytes()
            if bug.module.parent not in sound and not tests_pass(copy, tests, options.seconds):
                sys.exit(f"The tests of {bug.module.parent} fail or time out without any bug.")
            sound.add(bug.module.parent)
            write(copy / bug.module, bug.planted_in(source))
            if tests_pass(copy, tests, options.seconds):
                print(bug, flush=True)
            else:
                caught += 1
            write(copy / bug.module, source)
    print(f"{caught} of {len(bugs)} bugs were caught.")


if __name__ == "__main__":
    main()
