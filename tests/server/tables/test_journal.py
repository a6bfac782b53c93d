import random

import pytest

from maumau_protocol import events, requests
from maumau_protocol.codec import pack
from maumau_protocol.events import RoundBegan, Said
from maumau_protocol.requests import Leave, Say, Start
from maumau_protocol.rules import Rules
from maumau_protocol.views import Settings
from maumau_server.saved_format import LOG_LENGTH, JournalEntry
from maumau_server.tables.journal import Journal, resumed_round, saved_round
from tests.support.cases import action_of, after
from tests.support.party import Party, some_move
from tests.support.tables import TWO, restart_unseen


@pytest.mark.parametrize("seed", range(4))
def test_the_live_views_are_the_same_after_a_kill_at_any_moment_of_a_match(seed):
    rng, party = random.Random(seed), Party(bots=["casual"], seed=seed)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Configure(Settings(Rules(hand_size=3), 30, match_rounds=2)))
    while not ann.model.table.winners:
        if not ann.model.round:
            ann.send(requests.Start())
        elif mover := next((guest for guest in party.guests if guest.model.legal), None):
            mover.send(some_move(mover.model, rng, call=rng.random() < 0.5))
        else:
            party.wait(1)
        restart_unseen(party)


def test_the_deal_moves_on_across_restarts():
    party = Party(TWO)
    ann, *_ = map(party.guest, ["Ann", "Bo", "Cy"])
    for _ in range(6):
        ann.send(requests.Start())
        party.finish_round()
        restart_unseen(party)
    dealers = [dealt.dealer for dealt in ann.saw(events.Dealt)]
    assert dealers == [(dealers[0] + n) % 3 for n in range(6)]


def test_whoever_was_offline_misses_no_line():
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    bo.drop()
    for number in range(100):
        ann.send(requests.Say(str(number)))
    party.restart()
    assert len(bo.connect().saw(events.Said)) == 100


def test_someone_who_left_the_round_and_sat_down_again_stays_out_of_it():
    party = Party()
    ann, bo, _ = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Start())
    bo.send(requests.Leave())
    bo.send(requests.Join())
    restart_unseen(party)
    assert bo.model.hand is None


def test_no_decision_number_is_used_again():
    party = Party(TWO)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    ann.send(requests.Start())
    party.finish_round()
    last = max(m.round.decision for m in ann.heard if getattr(m, "round", None))
    restart_unseen(party)
    ann.send(requests.Start())
    assert ann.model.round.decision > last


def test_nobody_is_told_the_running_rounds_moves_again():
    party = Party(Rules(hand_size=3))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("7H 9C KS", "7D 10C KD", pile="AS 8S")
    ann.play("7H")
    party.restart()
    assert party.table.journal.new_events == []
    assert len(ann.connect().saw(events.Played)) == len(bo.connect().saw(events.Played)) == 1


def test_a_handed_over_turn_clock_is_only_for_that_turn():
    party = Party(Rules(hand_size=3))
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.deal("KH 9C KS", "7D 10C KD")
    party.wait(20)
    party.core.save_clocks(party.now)
    ann.play("KH")
    party.restart()
    assert bo.connect().model.round.ms == 45_000


def test_nothing_is_saved_twice_however_large_the_round():
    party = Party(Rules(decks=250))
    guests = [party.guest(f"P{n}") for n in range(12)]
    guests[0].send(Start())
    for guest in guests[3:]:
        guest.send(Leave())
    commit, saved = party.commit, []
    party.commit = lambda changes: saved.extend(changes) or commit(changes)
    guests[0].send(Say("hello"))
    guests[1].drop()
    guests[1].connect()
    assert sum(len(pack(change)) for change in saved) < 600
    restart_unseen(party)


def test_a_journal_is_bounded_and_keeps_its_running_round():
    party = Party(turn_seconds=0)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(Start())
    mover = ann if ann.model.legal else bo
    mover.send(some_move(mover.model))
    for _ in range(3 * LOG_LENGTH):
        ann.send(Say("Well?"))
    assert party.store.db.execute("SELECT count(*) FROM journal").fetchone()[0] < LOG_LENGTH + 55
    restart_unseen(party)


@pytest.mark.parametrize(("seen", "missed"), [(4, 0), (3, 1), (0, 4), (None, 2), (5, 2), (-1, 2)])
def test_what_someone_has_missed_or_else_the_latest_round(seen, missed):
    log = RoundBegan(1, ()), Said("Ann", "a"), RoundBegan(2, ()), Said("Bo", "b")
    journal = Journal(5)
    journal.add(*log)
    assert journal.since(seen) == log[4 - missed :]


def test_an_entry_is_made_only_when_something_has_happened():
    journal = Journal(5)
    assert journal.next_entry(None, ()) is None
    journal.add(said := Said("Ann", "a"))
    assert journal.since(None) == (said,)
    assert journal.next_entry(None, ()) == JournalEntry(5, 1, 1, 0, (said,))
    journal.decision += 1
    assert journal.next_entry(None, ()) == JournalEntry(5, 2, 1, 1)
    assert journal.next_entry(None, ()) is None


def test_the_entries_or_one_for_them_all_give_the_round_again():
    journal, names, entries = Journal(5), ["Ann", "Bo", "Cy", "Di"], []
    round = after("KH 9S | 7D 8D | 7C 8C | 7S 8S", "")
    for move in ("Ann KH!", "Cy leave", "Di leave"):
        journal.add(*round.apply(action_of(move)))
        entries.append(journal.next_entry(round, names))
    assert [(entry.number, entry.round) for entry in entries] == [(1, 1), (2, 1), (3, 1)]
    whole = journal.whole(names)
    assert (whole.number, whole.events) == (1, tuple(round.history[1:]))
    for saved in (entries, [whole]):
        assert (resumed_round(saved).hands, resumed_round(saved).pile) == (round.hands, round.pile)
    with pytest.raises(ValueError, match="deal"):
        saved_round(entries[1:])
