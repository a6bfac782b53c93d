"""A party's results as one HTML page to keep. It has no script, and fetches nothing."""

import re
import time
from collections.abc import Iterator
from html import escape
from importlib import resources
from pathlib import Path

from maumau_protocol.replies import Results
from maumau_protocol.system.files import write_private
from maumau_protocol.views import Placing

from .text import results as phrases
from .text.words import Words

_LEADERS_CHARTED = 5  # Each has a colour in the style sheet.
_OTHERS_CHARTED = 40
_NAMES_ON_A_STEP = 4
_COLUMNS = {"rounds": "rounds", "wins": "wins", "points": "points", "missed": "missed_calls"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class Html(str):
    """Markup. Any other string is text, and is escaped."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`class_` stands for `class`. An attribute that is None is left out."""
    given = {key.rstrip("_"): value for key, value in attributes.items() if value is not None}
    opening = "".join(f' {key}="{escape(str(value))}"' for key, value in given.items())
    content = "".join(c if isinstance(c, Html) else escape(str(c)) for c in children)
    return Html(f"<{name}{opening}>" + ("" if name == "meta" else f"{content}</{name}>"))


def save(folder: Path, words: Words, results: Results) -> Path:
    """Into the data folder's results/, over this player's last page of that party.

    Raises OSError.
    """
    own = phrases.own_placing(results)
    parts = _began(results, "%Y-%m-%d %H%M%S"), results.party.title, own.score.name if own else ""
    name = re.sub(r"\W+", "-", " ".join(part[:24] for part in parts).lower()).strip("-")
    path = folder / "results" / f"{name}.html"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    write_private(path, page(words, results))
    return path


def page(words: Words, results: Results) -> str:
    words = Words(words.language)  # A browser has Unicode, even where the terminal does not.
    title = results.party.title or words("results.untitled")
    day = _began(results, words("results.date"))
    style = (resources.files("maumau_client") / "results_page.css").read_text("utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content="Mau-Mau results, format 1"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        tag("title", f"{title} · {day}"),
        tag("style", Html(style)),
    )
    rounds = words("results.rounds", count=results.steps[-1] if results.steps else 0)
    people = words("results.people", count=len(results.standings))
    header = tag(
        "header",
        tag("p", "♠ ♥ Mau-Mau ♦ ♣", class_="brand"),
        tag("h1", title, dir="auto"),
        tag("p", f"{day} · {people} · {rounds}"),
        _podium(words, results),
    )
    body = tag("body", header, tag("main", *_sections(words, results)))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang=words.language)}\n"


def _began(results: Results, form: str) -> str:
    return time.strftime(form, time.localtime(results.party.began % 2**32))


def _name(placing: Placing) -> Html:
    return tag("bdi", placing.score.name)


def _podium(words: Words, results: Results) -> Html:
    steps = []
    for place, placings in phrases.podium(results).items():
        names = [tag("strong", _name(placing)) for placing in placings[:_NAMES_ON_A_STEP]]
        if more := len(placings) - len(names):
            names.append(tag("span", words("more", count=more)))
        step = tag("div", tag("b", place), phrases.wins(words, placings[0]))
        steps.append(tag("li", *names, step, class_=f"place{place}"))
    return tag("ol", *steps, class_="podium")


def _sections(words: Words, results: Results) -> Iterator[Html]:
    if not results.standings:
        yield tag("p", words("results.empty"), class_="lead")
        return
    if yours := phrases.how_you_did(words, results):
        yield tag("p", yours, class_="lead")
    if champions := results.party.champions:
        yield tag("p", words("scores.champions", names=", ".join(champions)), class_="lead")
    if prizes := phrases.prizes(words, results):
        cards = (
            tag("li", tag("h3", title), tag("strong", tag("bdi", name)), tag("p", reason))
            for title, name, reason in prizes
        )
        yield tag("h2", words("results.awards"))
        yield tag("ul", *cards, class_="awards")
    if results.steps:
        yield tag("h2", words("results.chart"))
        yield _chart(words, results)
    yield tag("h2", words("results.standings"))
    yield _standings(words, results)
    yield tag("p", words("results.ranking"), class_="note")


def _chart(words: Words, results: Results) -> Html:
    """Only the lines are SVG, stretched to fit, so that the labels stay legible on a phone."""
    standings, rounds = results.standings, results.steps[-1]
    most = max([1, *(wins for placing in standings for wins in placing.progress)])
    named = {placing: f"line{n}" for n, placing in enumerate(standings[:_LEADERS_CHARTED], 1)}
    if own := phrases.own_placing(results):
        named[own] = f"{named.get(own, '')} you".strip()

    def line(placing: Placing, look: str) -> Html:
        points = zip((0, *results.steps), (0, *placing.progress), strict=False)
        return tag("polyline", points=" ".join(f"{x},{most - y}" for x, y in points), class_=look)

    others = [placing for placing in standings if placing not in named]
    lines = [line(placing, "other") for placing in others[:: 1 + len(others) // _OTHERS_CHARTED]]
    lines += [line(placing, look) for placing, look in reversed(named.items())]
    frame = {"viewBox": f"0 0 {rounds} {most}", "preserveAspectRatio": "none", "role": "img"}
    legend = (tag("li", _name(placing), class_=look) for placing, look in named.items())
    return tag(
        "figure",
        tag("div", tag("span", most), tag("span", 0), class_="wins"),
        tag("svg", tag("title", words("results.chart")), *lines, **frame),
        tag("div", words("results.after", count=rounds), class_="rounds"),
        tag("figcaption", tag("ul", *legend)),
    )


def _standings(words: Words, results: Results) -> Html:
    headings = ["#", *(words(f"column.{column}") for column in ("player", *_COLUMNS))]
    rows = (
        tag(
            "tr",
            tag("td", placing.place),
            tag("td", _name(placing)),
            *(tag("td", getattr(placing.score, field)) for field in _COLUMNS.values()),
            class_="you" if line == results.you else None,
        )
        for line, placing in enumerate(results.standings)
    )
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    return tag("table", head, tag("tbody", *rows))
