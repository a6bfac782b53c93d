from maumau_client.text import situation
from tests.support.english import english
from tests.support.lines import Listener


def test_a_look_has_the_top_card_the_order_the_hand_and_the_time(party, tmp_path):
    ann, bo, _ = Listener(party, tmp_path), Listener(party, tmp_path, "Bo"), party.guest("Cleo")
    party.deal("9C KS", "7C 8C", "7D 8D")
    party.wait(4.5)

    def order(*names):
        holds = (english("plain.holds", name=name, cards=english.cards(2)) for name in names)
        return english("plain.order", players=", ".join(holds))

    *lines, prompt = situation.look(english, ann.session)
    assert lines[:4] == [
        english("plain.top", card="9♥"),
        order("Bo", "Cleo"),
        english("plain.hand", cards="9♣, K♠"),
        english("plain.fits", cards="9♣"),
    ]
    assert prompt.endswith(english("plain.seconds", count=41))
    *lines, _ = situation.look(english, bo.session)
    assert lines[1:] == [order("Bo", "Cleo"), english("plain.hand", cards="7♣, 8♣")]


def test_only_the_host_is_told_to_deal(party, tmp_path):
    ann, bo = Listener(party, tmp_path), Listener(party, tmp_path, "Bo")
    assert situation.waiting_for(english, ann.session) == english("plain.start")
    assert "Ann" in situation.waiting_for(english, bo.session)
    assert situation.hand(english, ann.session) == english("refused.round_over")
