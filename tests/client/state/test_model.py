from dataclasses import replace

import pytest

from maumau_client.state.model import Model, by_place, in_order, name_at
from maumau_protocol import Offline, events, replies, requests
from maumau_protocol.rules import Rules
from maumau_protocol.views import Versus
from tests.support.party import Party
from tests.support.scenes import ann_beats_bo, end, win


def test_a_hand_is_sorted_by_suit_or_by_rank_with_jokers_last():
    cards = "XX", "7H", "AC", "7S", "10D", "7C"
    assert in_order(cards) == ["7C", "AC", "10D", "7S", "7H", "XX"]
    assert in_order(cards, by_rank=True) == ["7C", "7S", "7H", "10D", "AC", "XX"]


def test_a_seat_that_does_not_exist_has_no_name():
    assert [name_at(("Ann", "Bo"), seat) for seat in range(3)] == ["Ann", "Bo", "?"]


def test_whoever_has_no_place_comes_last(party):
    seat = party.guest("Ann").model.seat
    seats = [replace(seat, place=place) for place in (0, 2, 1)]
    assert [each.place for each in by_place(seats)] == [1, 2, 0]


def test_a_new_model_has_nothing_to_offer():
    model = Model()
    assert not any([model.seat, model.legal, model.choices, model.twin, model.note_on("7H")])
    assert not any([model.is_host, model.runs_table, model.deals_next, model.is_crowded])
    assert not any([model.in_match, model.in_tournament, model.may_enter, model.may_go_back])
    assert not any([model.stood_in, model.learning, model.may_pass, model.is_next])
    assert not any([model.online, model.bot_level, model.next_level, model.finale, model.unread])


def test_nothing_is_offered_while_paused_or_offline(party):
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AH 10C", "7C 8C")
    assert ann.model.choices.cards == ("AH",) and bo.model.choices is None
    assert ann.model.turn_ends == party.now + 45
    ann.send(requests.ManageTable("pause"))
    assert ann.model.choices is None
    ann.send(requests.ManageTable("resume"))
    assert ann.model.choices
    ann.model.apply(Offline("shutdown"), party.now)
    assert ann.model.legal and ann.model.choices is None
    assert ann.model.offline_code == "shutdown"


def test_a_drawn_card_is_new_to_its_holder_until_they_play(party):
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AC 10C", "7C 8C", pile="KH")
    ann.draw()
    assert (ann.model.new_cards, ann.model.log[-1].drawn) == (("KH",), ("KH",))
    assert (bo.model.new_cards, bo.model.log[-1].drawn) == ((), ())
    assert ann.model.may_pass and not bo.model.may_pass
    ann.play("KH")
    assert ann.model.new_cards == ()


def test_a_pass_is_logged_only_for_whoever_chose_to_keep_a_card(party):
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("AC 10C", "7C 8C", pile="KH")
    ann.draw()
    ann.send(requests.Pass(ann.model.round.decision))
    assert ann.saw(events.Passed) and not bo.saw(events.Passed)


def test_only_what_others_write_is_unread_and_only_at_that_table(party):
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.send(requests.Say("pizza?"))
    assert [entry.what.text for entry in ann.model.unread] == ["pizza?"]
    assert not bo.model.unread
    ann.send(requests.Leave())
    assert not (ann.model.unread or ann.model.log or ann.model.table)


def test_notices_say_whether_the_server_saves():
    model = Model()
    for code, saving in [("saving_failed", False), ("other", False), ("saving_resumed", True)]:
        assert len(model.apply(replies.Notice(code), 0)) == 1
        assert model.saving == saving


def test_a_pause_of_the_party_is_logged_when_it_changes():
    model, paused = Model(), replies.Party(paused=True)
    news = [replies.Party(), paused, paused, replace(paused, reason="pizza"), replies.Party()]
    assert [len(model.apply(message, 0)) for message in news] == [0, 1, 0, 1, 1]


@pytest.mark.parametrize(("people", "crowded"), [(6, False), (7, True)])
def test_bots_do_not_crowd_a_table(people, crowded):
    party = Party(bots=["casual"])
    ann, *_ = [party.guest(f"Guest{n}") for n in range(people)]
    assert ann.model.is_crowded == crowded


@pytest.mark.parametrize("is_next", [[False, False], [False, True, False]])
def test_being_next_is_news_from_three_players_on(party, is_next):
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cleo")[: len(is_next)]]
    party.deal(*("AH 10H", "7C 8C", "7D 8D")[: len(is_next)])
    assert [guest.model.is_next for guest in guests] == is_next


def test_an_organiser_runs_the_table_but_its_host_deals(party):
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cleo")]
    party.order("organiser Bo")
    party.wait(1)
    assert [guest.model.runs_table for guest in guests] == [True, True, False]
    assert [guest.model.deals_next for guest in guests] == [True, False, False]


def test_a_match_is_under_way_from_its_first_result_to_its_last(party):
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    seen = [ann.model.in_match]
    for _ in range(2):
        ann_beats_bo(party, ann)
        party.wait(1)
        seen.append(ann.model.in_match)
    assert seen == [False, True, False]


@pytest.mark.parametrize(
    ("level", "streak", "above"),
    [("casual", 1, "normal"), ("casual", 0, None), ("hard", 1, None)],
)
def test_beating_a_level_offers_the_next(level, streak, above):
    party = Party(Rules(hand_size=2), [level])
    ann = party.guest("Ann")
    win(party, ann)
    ann.model.versus = {level: replace(Versus(level, 1, 1, 1, 1), streak=streak)}
    assert (ann.model.bot_level, ann.model.next_level) == (level, above)


def test_the_finale_lasts_until_play_goes_on(party):
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann_beats_bo(party, ann)
    end(party)
    assert ann.model.finale.finale
    party.deal("AH 10H", "7C 8C")
    assert ann.model.finale is None
