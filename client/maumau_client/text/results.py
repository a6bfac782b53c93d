"""A party's results in words: its podiums, the awards, and how one player did."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from maumau_protocol.replies import Results
from maumau_protocol.views import Placing, TournamentResult

from .party import some_names
from .words import Words


class Prize(NamedTuple):
    title: str
    name: str
    reason: str


class Contestant(NamedTuple):
    place: int
    name: str
    figure: str  # What they achieved, such as "7 stars".


class Podium(NamedTuple):
    """The result of one contest: a tournament, or the whole party."""

    title: str
    goes_by: str  # A sentence on what decides the places.
    contestants: list[Contestant]
    me: str = ""

    def steps(self) -> dict[int, list[Contestant]]:
        """Who stands on each. Equals share one, which leaves the next empty.

        The player comes first on theirs, since a long list of names is cut short.
        """
        me_first = sorted(self.contestants, key=lambda each: each.name != self.me)
        steps = {place: [each for each in me_first if each.place == place] for place in (1, 2, 3)}
        return {place: contestants for place, contestants in steps.items() if contestants}


def heading(words: Words, results: Results) -> str:
    title = results.party.title or words("results.untitled")
    state = "finale" if results.finale else "heading" if results.over else "so_far"
    return words(f"results.{state}", title=title)


def own_placing(results: Results) -> Placing | None:
    if results.you is None or results.you >= len(results.standings):
        return None
    return results.standings[results.you]


def _own_name(results: Results) -> str:
    own = own_placing(results)
    return own.score.name if own else ""


def party_podium(words: Words, results: Results) -> Podium:
    contestants = [
        Contestant(each.place, each.score.name, words("stars", count=each.score.stars))
        for each in results.standings
    ]
    return Podium(heading(words, results), words("stars.rule"), contestants, _own_name(results))


def _numbered(results: Results) -> Iterator[tuple[TournamentResult, str]]:
    """Each tournament, with its number if the party had several of its format."""
    totals, seen = Counter(each.format for each in results.tournaments), Counter[str]()
    for tournament in results.tournaments:
        seen[tournament.format] += 1
        yield tournament, f" {seen[tournament.format]}" if totals[tournament.format] > 1 else ""


def tournament_podiums(words: Words, results: Results) -> Iterator[Podium]:
    for tournament, number in _numbered(results):
        format, contestants = tournament.format, []
        last_stage = max((each.figure for each in tournament.places), default=0)
        for each in tournament.places:
            in_final = format == "knockout" and each.figure == last_stage
            kind = "withdrawn" if each.withdrawn else "final" if in_final else format
            figure = words.form("results.figure", kind, figure=each.figure)
            contestants.append(Contestant(each.place, each.name, figure))
        title = words.form("results.tournament", format) + number
        yield Podium(title, words.form("results.goes_by", format), contestants, _own_name(results))


def podiums(words: Words, results: Results) -> list[Podium]:
    """In the order of an awards ceremony: the tournaments, and then the whole party."""
    return [*tournament_podiums(words, results), party_podium(words, results)]


def match_winners(words: Words, results: Results) -> list[str]:
    return [
        words("results.match_winner", name=winner.name, count=winner.matches)
        for winner in results.match_winners
    ]


def matches_won(words: Words, results: Results) -> str:
    """Say who has won matches. Empty if the party had none."""
    names = some_names(words, match_winners(words, results))
    return f"{words('results.matches')}: {names}" if names else ""


def prizes(words: Words, results: Results) -> list[Prize]:
    """The awards, except for kinds that only a newer server knows."""
    return [
        Prize(
            title=words(f"award.{award.kind}"),
            name=results.standings[award.line].score.name,
            reason=words(f"feat.{award.kind}", count=award.count),
        )
        for award in results.awards
        if award.line < len(results.standings) and words.has(f"award.{award.kind}")
    ]


def how_you_did(words: Words, results: Results) -> str:
    """Each of the player's places. Empty for someone who finished no round."""
    if (own := own_placing(results)) is None:
        return ""
    places = [
        words.form("results.place_in", tournament.format, place=words.place(each.place)) + number
        for tournament, number in _numbered(results)
        for each in tournament.places
        if each.name == own.score.name
    ]
    places.append(
        words("results.by_stars", place=words.place(own.place), of=len(results.standings))
    )
    return words(
        "results.you" if results.over else "results.you_so_far",
        places=", ".join(places),
        stars=words("stars", count=own.score.stars),
        rounds=words("results.rounds", count=own.score.rounds),
    )


def told(words: Words, results: Results) -> Iterator[str]:
    """All of it in sentences, for line mode."""
    for podium in podiums(words, results):
        yield f"{podium.title}. {podium.goes_by}".strip()
        for place, step in podium.steps().items():
            names = some_names(words, [each.name for each in step])
            yield words(
                "results.step", place=words.place(place), names=names, figure=step[0].figure
            )
    if matches := matches_won(words, results):
        yield f"{matches}."
    for prize in prizes(words, results):
        yield f"{prize.title}: {prize.name} {prize.reason}."
    if closing := how_you_did(words, results) if results.standings else words("results.empty"):
        yield closing
