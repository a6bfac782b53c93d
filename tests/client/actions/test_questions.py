"""What each action asks first, and what it sends, in each state."""

import pytest

from maumau_client.actions.table import ACTIONS
from maumau_client.failure import Failure
from maumau_client.text import stakes, tournaments
from maumau_protocol import replies, requests
from maumau_protocol.views import Heat, Legal, Settings, Stage
from tests.client.state.models import hand, model_with, round_view, seats, table, tournament
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party

BETWEEN = {"round": None, "hand": None}
LOBBY = BETWEEN | {"table": None}
BOT, PLACED = {"bot": "casual"}, {"place": 1}
MATCH = Settings(match_rounds=3)
ORGANISER = {"party": replies.Party(organisers=("Ann",))}
LEFT_OUT = tournament("open", not_entered=("Cy",))
WITHOUT = f"{tournaments.not_entered(english, LEFT_OUT)} {english('confirm.start_without')}"
HEATS = tournament(
    stages=(Stage(tuple(Heat(n, (), done=n in ("Main", "C")) for n in ("A", "Main", "C", "D")), 1),)
)
FINISHED = BETWEEN | {"table": table(stage=1, winners=("Bo",)), "tournament": HEATS}


@pytest.fixture
def perform(tmp_path):
    """Gives the questions that were asked and the requests that were sent without one."""
    ann = Listener(Party(), tmp_path)
    ann.commands.has_reader = True

    def perform(state, name, argument="", by_key=False):
        vars(ann.model).update(vars(model_with(**state)))
        done = []
        ann.link.send = lambda request: done.append(request) or True
        ann.commands.choose = lambda question, answers: done.append(question)
        ACTIONS[name].perform(ann.commands, argument, by_key)
        return done

    perform.ann = ann
    return perform


@pytest.mark.parametrize(
    ("state", "name", "argument", "done"),
    [
        ({}, "add_bot", "", requests.AddBot(None)),
        ({}, "add_bot", "casual", requests.AddBot("casual")),
        (
            {"table": table(seats=seats(Bo=BOT))},
            "add_bot",
            "casual bo",
            requests.SetBot("Bo", "casual"),
        ),
        (BETWEEN | {"table": table(seats=seats(Bo=BOT))}, "remove", "bo", requests.Remove("Bo")),
        (
            {"table": table(seats=seats(Bo=BOT))},
            "remove",
            "Bo",
            english("confirm.remove.later", name="Bo"),
        ),
        (
            BETWEEN | {"table": table(seats=seats(Bo=BOT | PLACED))},
            "remove",
            "Bo",
            english("confirm.remove", name="Bo"),
        ),
        (
            BETWEEN | {"table": table(settings=MATCH)},
            "remove",
            "Bo",
            english("confirm.remove", name="Bo"),
        ),
        (
            BETWEEN | {"table": table(settings=MATCH, seats=seats(Bo=PLACED))},
            "remove",
            "Bo",
            english("confirm.remove.later", name="Bo"),
        ),
        (
            {"table": table(seats=seats(Bo=BOT, Cy=BOT))},
            "pace",
            "10",
            requests.Adjust(bot_delay=10),
        ),
        ({}, "pause", "", requests.ManageTable("pause")),
        ({"table": table(paused_by="Bo")}, "resume", "", requests.ManageTable("resume")),
        ({}, "lock", "", requests.ManageTable("lock")),
        ({"table": table(locked=True)}, "unlock", "", requests.ManageTable("unlock")),
        ({}, "learning", "Bo", requests.ManageTable("learning", "Bo")),
        ({"table": table(removed=("Di",))}, "let_in", "di", requests.ManageTable("let_in", "Di")),
        ({"hand": hand(jump="KH")}, "jump_in", "", requests.Play(1, "KH")),
        ({"round": round_view(catchable=(1,))}, "catch", "", requests.Catch()),
        ({}, "call", "", requests.Call()),
        ({}, "talk", "Hi", requests.Say("Hi")),
        ({}, "react_key", "+", requests.React(requests.REACTIONS[0])),
        (LOBBY, "sit", "", requests.Join()),
        ({"table": table(seats=())}, "sit", "", requests.Join("Main")),
        (LOBBY, "new_table", "Attic", requests.Join("Attic", create=True)),
        (BETWEEN, "leave", "", requests.Leave()),
        (
            {"table": table(stage=1), "tournament": tournament(entrants=("Ann",))},
            "leave",
            "",
            english("confirm.withdraw"),
        ),
        ({"tournament": tournament("open", starts_at=2)}, "enter", "", requests.EnterTournament()),
        (
            BETWEEN | {"tournament": tournament("open", starts_at=1)},
            "enter",
            "",
            requests.EnterTournament(),
        ),
        (
            {"tournament": tournament("open", entrants=("Ann",))},
            "withdraw",
            "",
            requests.Withdraw(),
        ),
        (
            {"tournament": tournament("open")},
            "start_tournament",
            "",
            requests.StartTournament(False),
        ),
        (
            {"tournament": tournament("open", entrants=("Ann",))},
            "start_tournament",
            "wait",
            requests.StartTournament(True),
        ),
        ({"tournament": LEFT_OUT}, "start_tournament", "", WITHOUT),
        (ORGANISER | {"tournament": LEFT_OUT}, "organise", "tournament start", WITHOUT),
        (ORGANISER, "organise", "end", english("organiser.really.end")),
        (ORGANISER, "organise", "end --yes", requests.Organise("end", confirm=True)),
    ],
)
def test_an_action_asks_or_sends(perform, state, name, argument, done):
    assert perform(state, name, argument) == [done]


@pytest.mark.parametrize(
    ("state", "name", "done"),
    [
        ({"hand": hand(legal=Legal(("KH",), can_draw=True))}, "draw", english("confirm.draw")),
        ({"hand": hand(legal=Legal(can_draw=True))}, "draw", requests.Draw(1)),
        ({"hand": hand(legal=Legal(("KH",), can_pass=True))}, "pass", english("confirm.pass")),
        ({"hand": hand(legal=Legal(can_pass=True))}, "pass", requests.Pass(1)),
        (BETWEEN, "leave", english("confirm.leave")),
    ],
)
def test_a_key_that_may_be_a_slip_asks_first(perform, state, name, done):
    assert perform(state, name, by_key=True) == [done]


@pytest.mark.parametrize(
    ("state", "name", "argument"),
    [
        ({"table": table(seats=seats(Bo=BOT, Cy=BOT))}, "pace", "11"),
        ({}, "add_bot", "casual Bo"),
        ({"table": table(seats=seats(Bo={"offline": True}))}, "pass_host", "Bo"),
        ({"table": table(host="Bo", seats=seats(Bo={"learning": True}))}, "no_learning", "Bo"),
        ({}, "number", "1"),
        (FINISHED, "watch", "C"),
        (FINISHED | {"table": table(stage=1)}, "watch", ""),
    ],
)
def test_an_action_is_refused(perform, state, name, argument):
    with pytest.raises(Failure):
        perform(state, name, argument)


@pytest.mark.parametrize(("typed", "watched"), [("", "D"), ("a", "A")])
def test_watching_goes_on_to_the_next_table_that_still_plays(perform, typed, watched):
    assert perform(FINISHED, "watch", typed) == [
        requests.Leave(),
        requests.Join(watched, watch=True),
    ]


def test_the_entry_that_starts_a_tournament_names_its_cost(perform):
    state = {"tournament": tournament("open", entrants=("Bo",), starts_at=2)}
    cost = stakes.cost_of_hand(english, model_with())
    assert perform(state, "enter") == [
        f"{english('tournament.entry_starts')} {cost} {english('confirm.go_ahead')}"
    ]


def test_keys_walk_the_hand_and_put_a_set_together(perform):
    held = hand(
        cards=("KC", "8S", "KS", "KH"), legal=Legal(("KH", "KS"), sets=(("KC", "KS", "KH"),))
    )
    state, choice = {"hand": held}, perform.ann.session.choice
    choice.cards, choice.chosen, seen = list(held.cards), 0, []
    for name, way in [
        ("choose_card", "left"),
        ("choose_card", "right"),
        ("next_fitting", "right"),
        ("next_fitting", "left"),
    ]:
        perform(state, name, way)
        seen.append(choice.chosen)
    assert seen == [3, 0, 2, 3]
    choice.chosen = 0
    for cards in ("KS", "KC", "KH"), ("KS", "KH"), ("KS", "KH", "KC"):
        assert perform(state, "pick_set") == [requests.AskNote(1, cards)]
    perform(state, "unpick_set")
    assert choice.picked == []
