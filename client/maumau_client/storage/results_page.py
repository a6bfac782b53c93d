"""A party's results as one HTML page to keep. It has no script, and fetches nothing."""

import hashlib
import math
import re
import time
from collections.abc import Iterator
from html import escape
from importlib import resources
from pathlib import Path

from maumau_protocol.replies import Results
from maumau_protocol.system.files import make_private_folder, write_private
from maumau_protocol.views import Placing

from ..text import results as phrases
from ..text.results import Podium
from ..text.words import Words

_LEADERS_CHARTED = 5  # Each has a colour in the style sheet.
_OTHERS_CHARTED = 40
_MOST_TICKS = 6
_LINE_GAP = 4  # Pixels between named lines that would otherwise lie on each other.
_NAMES_ON_A_STEP = 4
_COLUMNS = ("stars", "wins", "rounds", "points")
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
    player = own.score.name if own else ""
    parts = _began(results, "%Y-%m-%d %H%M%S"), results.party.title, player
    name = re.sub(r"\W+", "-", " ".join(part[:24] for part in parts).lower()).strip("-")
    if not re.fullmatch(r"[^\W_]{0,24}", player):  # "Max!" must not overwrite the page of "Max".
        name += f"-{hashlib.sha256(player.encode()).hexdigest()[:6]}"
    path = folder / "results" / f"{name}.html"
    make_private_folder(folder)
    path.parent.mkdir(exist_ok=True)
    write_private(path, page(words, results))
    return path


def page(words: Words, results: Results) -> str:
    words = Words(words.language)  # A browser has Unicode, even where the terminal does not.
    title = results.party.title or words("results.untitled")
    day = _began(results, words("results.date"))
    style = (resources.files("maumau_client") / "storage" / "results_page.css").read_text("utf-8")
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
        *([] if results.over else [tag("p", words("results.unfinished"), class_="unfinished")]),
        _podium(words, phrases.party_podium(words, results)),
    )
    body = tag("body", header, tag("main", *_sections(words, results)))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang=words.language)}\n"


def _began(results: Results, form: str) -> str:
    return time.strftime(form, time.localtime(results.party.began % 2**32))


def _name(placing: Placing) -> Html:
    return tag("bdi", placing.score.name)


def _podium(words: Words, podium: Podium) -> Html:
    steps = []
    for place, step in podium.steps().items():
        names = [tag("strong", tag("bdi", each.name)) for each in step[:_NAMES_ON_A_STEP]]
        if more := len(step) - len(names):
            names.append(tag("span", words("more", count=more)))
        block = tag("div", tag("b", place), step[0].figure)
        steps.append(tag("li", *names, block, class_=f"place{place}"))
    return tag("ol", *steps, class_="podium")


def _section(heading: str, *content: Html) -> Html:
    return tag("section", tag("h2", heading), *content)


def _sections(words: Words, results: Results) -> Iterator[Html]:
    if not results.standings:
        yield tag("p", words("results.empty"), class_="lead")
        return
    yield tag("p", words("stars.rule"), class_="note centred")
    if yours := phrases.how_you_did(words, results):
        yield tag("p", yours, class_="lead")
    for podium in phrases.tournament_podiums(words, results):
        note = tag("p", podium.goes_by, class_="note")
        yield _section(podium.title, _podium(words, podium), _places(words, podium), note)
    if results.match_winners:
        winners = (
            tag("li", tag("bdi", winner.name), f" ({winner.matches})" if winner.matches > 1 else "")
            for winner in results.match_winners
        )
        yield _section(words("results.matches"), tag("ul", *winners, class_="names"))
    if prizes := phrases.prizes(words, results):
        cards = (
            tag("li", tag("h3", title), tag("strong", tag("bdi", name)), tag("p", reason))
            for title, name, reason in prizes
        )
        yield _section(words("results.awards"), tag("ul", *cards, class_="awards"))
    if any(placing.score.stars for placing in results.standings) and results.steps:
        yield _section(words("results.chart"), _chart(words, results))
    note = tag("p", words("results.ranking"), class_="note")
    yield _section(words("results.standings"), _standings(words, results), note)


def _ticks(highest: int) -> range:
    """Round numbers for an axis, from 0 to `highest` or just beyond it."""
    steps = (digit * 10**power for power in range(16) for digit in (1, 2, 5))
    step = next(step for step in steps if highest <= step * _MOST_TICKS)
    return range(0, math.ceil(max(1, highest) / step) * step + 1, step)


def _chart(words: Words, results: Results) -> Html:
    """Only the lines are SVG, stretched to fit, so that the labels stay legible on a phone."""
    standings = results.standings
    across = _ticks(results.steps[-1])
    up = _ticks(max(stars for placing in standings for stars in (0, *placing.stars)))
    named = {placing: f"line{n}" for n, placing in enumerate(standings[:_LEADERS_CHARTED], 1)}
    if own := phrases.own_placing(results):
        named[own] = f"{named.get(own, '')} you".strip()

    def layer(*shapes: Html, shift: float = 0) -> Html:
        frame = {"viewBox": f"0 0 {across[-1]} {up[-1]}", "preserveAspectRatio": "none"}
        return tag("svg", *shapes, **frame, style=f"translate: {shift:g}px {shift:g}px")

    def line(placing: Placing, look: str) -> Html:
        points = zip((0, *results.steps), (0, *placing.stars), strict=False)
        return tag("polyline", points=" ".join(f"{x},{up[-1] - y}" for x, y in points), class_=look)

    others = [placing for placing in standings if placing not in named]
    background = [tag("polyline", points=f"0,{y} {across[-1]},{y}", class_="grid") for y in up]
    background += [line(other, "other") for other in others[:: 1 + len(others) // _OTHERS_CHARTED]]
    # Each named line is shifted a little, so that equal ones run side by side.
    layers = [
        layer(line(placing, look), shift=(index - (len(named) - 1) / 2) * _LINE_GAP)
        for index, (placing, look) in enumerate(named.items())
    ]
    legend = (tag("li", _name(placing), class_=look) for placing, look in named.items())
    label = {"role": "img", "aria-label": words("results.chart")}
    return tag(
        "figure",
        tag("div", *(tag("span", tick) for tick in reversed(up)), class_="up"),
        tag("div", layer(*background), *layers, class_="plot", **label),
        tag("div", *(tag("span", tick) for tick in across), class_="across"),
        tag("div", words("results.rounds_played"), class_="axis"),
        tag("figcaption", tag("ul", *legend)),
    )


def _table(headings: list[str], rows: list[Html]) -> Html:
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    return tag("table", head, tag("tbody", *rows))


def _row(place: int, name: str, figures: list[object], is_mine: bool) -> Html:
    cells = [place, tag("bdi", name), *figures]
    return tag("tr", *(tag("td", cell) for cell in cells), class_="you" if is_mine else None)


def _places(words: Words, podium: Podium) -> Html:
    rows = [_row(c.place, c.name, [c.figure], c.name == podium.me) for c in podium.contestants]
    return _table(["#", words("column.player"), ""], rows)


def _standings(words: Words, results: Results) -> Html:
    rows = [
        _row(p.place, p.score.name, [getattr(p.score, c) for c in _COLUMNS], line == results.you)
        for line, p in enumerate(results.standings)
    ]
    return _table(["#", *(words(f"column.{column}") for column in ("player", *_COLUMNS))], rows)
