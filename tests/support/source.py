"""The project's own text, for tests that keep its parts in step."""

from pathlib import Path

ROOT = Path(__file__).parents[2]


def files_of(part):
    return sorted((ROOT / part).rglob("*.py"))


def source_of(part):
    return "\n".join(path.read_text("utf-8") for path in files_of(part))


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")
