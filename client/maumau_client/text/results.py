"""A party's results in words: the podium, the awards, and how one player did."""

from collections.abc import Iterator
from typing import NamedTuple

from maumau_protocol.replies import Results
from maumau_protocol.views import Placing

from .party import some_names
from .words import Words


class Prize(NamedTuple):
    title: str
    name: str
    reason: str


def heading(words: Words, results: Results) -> str:
    title = results.party.title or words("results.untitled")
    return words("results.finale" if results.finale else "results.heading", title=title)


def podium(results: Results) -> dict[int, list[Placing]]:
    """Who stands on each step. Equals share one, which leaves the next empty."""
    steps = {place: [p for p in results.standings if p.place == place] for place in (1, 2, 3)}
    return {place: placings for place, placings in steps.items() if placings}


def prizes(words: Words, results: Results) -> list[Prize]:
    """The awards, but for kinds that only a newer server knows."""
    found = []
    for award in results.awards:
        if award.line < len(results.standings) and words.has(f"award.{award.kind}"):
            feat = words(f"feat.{award.kind}", count=award.count)
            reason = words("results.unbeaten", feat=feat) if award.rank == 1 else feat
            name = results.standings[award.line].score.name
            found.append(Prize(words(f"award.{award.kind}"), name, reason))
    return found


def own_placing(results: Results) -> Placing | None:
    listed = results.you is not None and results.you < len(results.standings)
    return results.standings[results.you or 0] if listed else None


def wins(words: Words, placing: Placing) -> str:
    return words("results.wins", count=placing.score.wins)


def how_you_did(words: Words, results: Results) -> str:
    """Empty for someone who finished no round."""
    if (own := own_placing(results)) is None:
        return ""
    return words(
        "results.you",
        place=words.place(own.place),
        people=len(results.standings),
        wins=wins(words, own),
        rounds=words("results.rounds", count=own.score.rounds),
    )


def told(words: Words, results: Results) -> Iterator[str]:
    """All of it in sentences, for line mode."""
    yield heading(words, results)
    for place, placings in podium(results).items():
        names = some_names(words, [placing.score.name for placing in placings])
        yield words(
            "results.step", place=words.place(place), names=names, wins=wins(words, placings[0])
        )
    for prize in prizes(words, results):
        yield f"{prize.title}: {prize.name} {prize.reason}."
    if closing := how_you_did(words, results) if results.standings else words("results.empty"):
        yield closing
