import random
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from maumau_client.storage import results_page
from maumau_client.text.words import Words
from maumau_protocol.replies import Results
from maumau_protocol.views import (
    Award,
    MatchWinner,
    PartyInfo,
    Placing,
    Score,
    TournamentPlace,
    TournamentResult,
)
from maumau_server.player_stats import PlayerStats
from tests.support.english import english
from tests.support.mutations import example

MARKUP = "<script>\"'&amp;</p>"
RESULTS = Results(
    PartyInfo(3, "Winter LAN", 1_800_000_000, ("Bo",)),
    (
        Placing(1, Score("Ann", False, 3, 2, 10, 0, stars=4), stars=(2, 2, 4)),
        Placing(2, Score("Bo", False, 3, 1, 30, 0, stars=2), stars=(0, 2, 2)),
        Placing(3, Score(MARKUP, False, 3, 0, 90, 2), stars=(0, 0, 0)),
    ),
    (Award("comeback", 0, 9), Award("drawn", 2, 14), Award("newer", 0, 1)),
    (1, 2, 3),
    you=1,
    tournaments=(
        TournamentResult("league", (TournamentPlace("Bo", 1, 200), TournamentPlace(MARKUP, 2))),
    ),
    match_winners=(MatchWinner(MARKUP, 2),),
    over=True,
)


class Page(HTMLParser):
    def __init__(self, results, words=None):
        super().__init__()
        self.tags, self.texts = [], []
        self.source = results_page.page(words or Words("en"), results)
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    @property
    def text(self):
        return "|".join(self.texts)


def test_it_has_the_podium_the_awards_the_chart_and_the_standings():
    page = Page(RESULTS)
    assert "Ann|1|4 stars|Bo|2|2 stars|" in page.text
    assert "You came 1st in the league, 2nd of 3 by stars, with 2 stars in 3 rounds." in page.texts
    assert f"1|Bo|score 200|2|{MARKUP}|score 0|" in page.text
    assert f"Match winners|{MARKUP}| (2)|" in page.text
    assert "Comeback|Ann|won a round after holding 9 cards|" in page.text
    assert f"Card collector|{MARKUP}|drew 14 cards|" in page.text
    assert ("polyline", {"points": "0,4 1,4 2,2 3,2", "class": "line2 you"}) in page.tags
    assert f"3|{MARKUP}|0|0|3|90" in page.text


def test_a_page_from_the_middle_of_a_party_says_so():
    remark = Words("en")("results.unfinished")
    assert remark in Page(replace(RESULTS, over=False)).texts
    assert remark not in Page(RESULTS).texts


def test_your_own_name_shows_on_a_crowded_step():
    level = tuple(Placing(1, Score(name, False, 1, 0, 0, 0)) for name in "ABCDEF")
    assert "|F|A|B|C|+2 more|" in Page(replace(RESULTS, standings=level, you=5)).text


def test_names_that_differ_only_in_signs_have_a_page_each(tmp_path):
    names = "🐱", "🐶", "Max", "Max!"
    level = tuple(Placing(1, Score(name, False, 1, 0, 0, 0)) for name in names)
    pages = (replace(RESULTS, standings=level, you=n) for n in range(4))
    assert len({results_page.save(tmp_path, Words("en"), page) for page in pages}) == 4


def test_names_stay_text_and_nothing_is_fetched():
    page = Page(replace(RESULTS, party=PartyInfo(1, MARKUP, 0, (MARKUP,))))
    assert page.text.count(MARKUP) == 9
    assert not {"script", "link", "img", "iframe"} & {tag for tag, _ in page.tags}
    assert not re.search(r"src=|href=|url\(|@import", page.source)


def test_it_is_in_the_players_language_even_from_an_ascii_terminal():
    page = Page(RESULTS, Words("de", ascii=True))
    assert ("html", {"lang": "de"}) in page.tags
    assert "Es zählen die meisten Sterne" in page.text


@pytest.mark.parametrize("kind", [k for k, t in PlayerStats.__annotations__.items() if t is int])
def test_every_award_of_the_server_has_words(kind):
    assert " 5 " in Page(replace(RESULTS, awards=(Award(kind, 0, 5),))).text.split("|Awards|")[1]


def test_any_results_that_the_wire_allows_make_a_page():
    rng = random.Random(0)
    assert english("results.empty") in Page(Results(PartyInfo(1))).texts
    for _ in range(200):
        assert Page(example(Results, rng)).source.endswith("</html>\n")


def test_each_party_and_player_has_one_file_inside_the_results_folder(tmp_path):
    later = replace(RESULTS, party=PartyInfo(4, "../" + "𠀀" * 200, 1_800_000_060))
    for results in (RESULTS, RESULTS, replace(RESULTS, you=2), later):
        path = results_page.save(tmp_path / "data", Words("en"), results)
        assert path.read_text("utf-8") == Page(results).source
    assert len(list((tmp_path / "data" / "results").iterdir())) == 3


def test_each_player_of_a_small_party_has_a_line_in_the_chart():
    more = [
        Placing(n, Score(f"Guest{n}", False, 3, 0, 90, 0), stars=(0, 0, 0)) for n in range(4, 13)
    ]
    page = Page(replace(RESULTS, standings=(*RESULTS.standings, *more)))
    looks = [attributes["class"] for tag, attributes in page.tags if tag == "polyline"]
    assert len(looks) - looks.count("grid") == 12
