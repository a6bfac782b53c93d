"""The project's own text, for tests that keep its parts in step."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def files_of(part):
    return sorted((ROOT / part).rglob("*.py"))


def source_of(part):
    return "\n".join(path.read_text("utf-8") for path in files_of(part))


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def refusal_codes():
    raised = re.findall(r"(?:Refusal|Refused|\.refuse)\((.*)\)", source_of("server"))
    rules = (ROOT / "server/maumau_server/game/round.py").read_text("utf-8")
    rules = rules[rules.index("def _why_no_draw") : rules.index("def apply")]
    returned = re.findall(r"return (.*)", rules)
    return set(re.findall(r'"([a-z_]+)"', " ".join(raised + returned)))
