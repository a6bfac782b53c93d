"""Random parties from start to end. The test keeps its own score, from the tables' events alone."""

import json
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.rules import PRESETS, Rules
from maumau_server.saved_format import ALL_TIME
from maumau_server.store.store import Store
from maumau_server.tables.journal import Journal
from tests.support.party import Party, some_move
from tests.support.seeds import seeds
from tests.support.source import doc
from tests.test_docs import example

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida")
SHORT = Rules(hand_size=3, call="off")
HAD_TO_GO = ("removed", "called_away", "given_up")


def places_by(keys):
    return {name: 1 + sum(other < key for other in keys.values()) for name, key in keys.items()}


class Scorekeeper:
    """Hears every event at every table."""

    def __init__(self, party, monkeypatch):
        self.rounds, self.wins, self.points, self.stars = (Counter() for _ in range(4))
        self.matches_won = Counter()
        self.happened = []
        self.stages = defaultdict(dict)  # For each tournament table: totals and wins by name.
        self._stage_of, self._dealt, self._gone = {}, {}, defaultdict(set)
        add = Journal.add

        def listen(journal, *happened):
            add(journal, *happened)
            for table in party.core.tables:
                if table.journal is journal:
                    self._stage_of[table.state.id] = table.state.stage
                    self.happened += happened
                    for event in happened:
                        self._count(table.state.id, event)

        monkeypatch.setattr(Journal, "add", listen)

    def _count(self, table, event):
        match event:
            case events.Presence(name, change) if change in HAD_TO_GO:
                self._gone[table].add(name)
            case events.Presence(name, "joined"):
                self._gone[table].discard(name)
            case events.RoundBegan(players=players):
                self._dealt[table] = players, set(NAMES) & set(players) - self._gone[table]
            case events.MatchEnded(winners) if not self._stage_of[table]:
                self.matches_won.update(set(winners) & set(NAMES))
            case events.RoundEnded(winner=winner, points=points):
                self._count_round(table, winner, points)

    def _count_round(self, table, winner, points):
        players, people = self._dealt[table]
        for name, cost in zip(players, points, strict=True):
            if stage := self._stage_of[table]:
                total, wins = self.stages[stage, table].get(name, (0, 0))
                self.stages[stage, table][name] = total + cost, wins + (name == winner)
            if name in people:
                self.rounds[name] += 1
                self.points[name] += cost
        if winner in people:
            self.wins[winner] += 1
            self.stars[winner] += len(people) - 1

    def board(self):
        keys = {
            name: (-self.stars[name], -self.wins[name], Fraction(self.points[name], rounds))
            for name, rounds in self.rounds.items()
        }
        places = places_by(keys)
        return {n: (places[n], self.stars[n], self.wins[n], self.rounds[n]) for n in keys}

    def league_places(self):
        scores, wins, points = Counter(), Counter(), Counter()
        for table in self.stages.values():
            order = {name: (total, -won) for name, (total, won) in table.items()}
            for name, own in order.items():
                beaten = sum((own < other) * 2 + (own == other) for other in order.values()) - 1
                scores[name] += Fraction(50 * beaten, len(order) - 1)
                points[name] += own[0]
                wins[name] -= own[1]
        return places_by({n: (-round(scores[n]), -wins[n], points[n]) for n in scores})

    def last_stages(self):
        return {name: stage for (stage, _), table in sorted(self.stages.items()) for name in table}


class Evening:
    def __init__(self, seed, monkeypatch, store=None):
        self.rng = random.Random(seed)
        self.party = Party(SHORT, seed=seed, store=store)
        self.keeper = Scorekeeper(self.party, monkeypatch)
        self.guests = [self.party.guest(name) for name in NAMES]

    def play(self, moves):
        for _ in range(moves):
            if mover := next((g for g in self.guests if g.connection and g.model.legal), None):
                mover.send(some_move(mover.model, self.rng))
            else:
                self.party.wait(1)

    def deal_everywhere(self):
        for guest in self.guests:
            if guest.connection and guest.model.is_host and not guest.model.round:
                guest.send(requests.Start())

    def someone_acts(self):
        rng, guest = self.rng, self.rng.choice(self.guests)
        if not guest.connection:
            guest.connect()
        elif not guest.model.table:
            guest.send(requests.Join(rng.choice(["Main", "Attic", "Den"]), create=True))
        else:
            other = rng.choice(NAMES)
            request = rng.choice(
                [
                    requests.Leave(),
                    requests.AddBot("casual"),
                    requests.Remove(rng.choice(guest.model.table.seats or [guest]).name),
                    requests.ManageTable("let_in", other),
                    requests.ManageTable("call_off"),
                    requests.Adjust(match_rounds=rng.choice([0, 2, 3])),
                    requests.Adjust(rules=Rules(hand_size=rng.choice([2, 3]), call="off")),
                    requests.Adjust(turn_seconds=rng.choice([20, 45])),
                ]
            )
            self.check_command(guest, request)

    def check_command(self, guest, request):
        """No command wins anything for whoever gives it, or makes another's chance vanish."""
        table, keeper = self.party.core.tables.get(guest.person.table), self.keeper
        wins, matches, known = keeper.wins.copy(), keeper.matches_won.copy(), len(keeper.happened)
        running, held_cards = table.running, table.number_of(guest.person) is not None
        may_drop = running and running.is_free_to_call_off()
        rivals = {s.name for s in guest.model.table.seats if s.place} & set(NAMES) - {guest.name}
        contested = table.in_match and rivals
        guest.send(request)
        happened = {type(event) for event in keeper.happened[known:]}
        gives_up = isinstance(request, requests.Leave) or request == requests.ManageTable(
            "call_off"
        )
        if held_cards:
            assert keeper.wins[guest.name] == wins[guest.name]
        if not gives_up:
            assert (keeper.wins, table.running) == (wins, running)
            assert keeper.matches_won[guest.name] == matches[guest.name]
        elif running and not table.running:
            assert events.RoundEnded in happened or may_drop
        if contested and not table.in_match:
            [ended] = [e for e in keeper.happened[known:] if isinstance(e, events.MatchEnded)]
            assert ended.winners

    def something_happens(self):
        what, guest = self.rng.random(), self.rng.choice(self.guests)
        if what < 0.75:
            self.someone_acts()
        elif what < 0.83:
            guest.drop()
        elif what < 0.91:
            self.party.order(f"kick {guest.name}")
        elif what < 0.96:
            self.party.wait(self.rng.choice([30, 700]))
        else:
            self.party.restart()
            self.everyone_returns()

    def everyone_returns(self):
        for guest in self.guests:
            if not guest.connection:
                guest.connect()

    def free_play(self, steps):
        for _ in range(steps):
            self.something_happens()
            if self.rng.random() < 0.5:
                self.deal_everywhere()
            self.play(self.rng.randrange(12))

    def tournament(self, format):
        self.everyone_returns()
        opener, *others = entrants = self.rng.sample(self.guests, self.rng.randrange(4, 9))
        opener.send(requests.OpenTournament(SHORT, 3, 1, format=format, stages=2))
        for guest in others:
            guest.send(requests.EnterTournament())
        self.keeper.stages.clear()
        opener.send(requests.StartTournament())
        self.play(10)
        self.party.order(f"kick {self.rng.choice(entrants).name}")
        self.party.restart()
        opener.connect()
        self.party.play_until(lambda: opener.model.tournament.state == "over")
        return {each.name: each.place for each in opener.model.tournament.places}

    def end(self):
        self.everyone_returns()
        before = self.keeper.board(), self.keeper.matches_won.copy()
        self.party.order("end --yes")
        assert (self.keeper.board(), self.keeper.matches_won) == before
        return self.guests[0].last(replies.Results)


def as_board(scores):
    return {s.name: (s.place, s.stars, s.wins, s.rounds) for s in scores if not s.bot}


@pytest.mark.parametrize("seed", seeds(quick=4, total=12))
def test_stars_and_places_follow_from_what_happened(seed, monkeypatch):
    evening = Evening(seed, monkeypatch)
    keeper, store = evening.keeper, evening.party.store
    evening.free_play(60)
    league = evening.tournament("league")
    assert league == keeper.league_places()
    evening.free_play(30)
    knockout, reached = evening.tournament("knockout"), keeper.last_stages()
    for name, place in knockout.items():
        if reached[name] < max(reached.values()):
            assert place == 1 + sum(stage > reached[name] for stage in reached.values())
    evening.free_play(30)

    results = evening.end()
    assert sum(keeper.stars.values()) > 10
    assert as_board(store.scores(ALL_TIME)) == keeper.board()
    assert as_board(each.score for each in results.standings) == keeper.board()
    assert {each.score.name: each.stars[-1] for each in results.standings} == {
        name: keeper.stars[name] for name in keeper.rounds
    }
    assert [{p.name: p.place for p in t.places} for t in results.tournaments] == [league, knockout]
    assert +Counter({p.score.name: p.score.match_wins for p in results.standings}) == (
        keeper.matches_won
    )


def test_the_scores_command_tells_the_same(command, tmp_path, monkeypatch):
    evening = Evening(99, monkeypatch, Store(tmp_path))
    evening.free_play(40)
    evening.end()
    evening.party.store.close()
    lines = json.loads(command("scores", "--json", "--data", tmp_path)[1])["evening"]
    printed = {s["name"]: (s["place"], s["stars"], s["wins"], s["rounds"]) for s in lines}
    assert {name: printed[name] for name in evening.keeper.rounds} == evening.keeper.board()


@pytest.mark.parametrize("preset", PRESETS)
def test_the_manuals_bot_plays_every_preset_unchanged(preset):
    program = {}
    exec(example(doc("bots"), "python").replace("asyncio.run(", "lambda: ("), program)
    party = Party(bots=["normal"])
    bot = party.guest("Longest")
    assert bot.ask(requests.Adjust(preset=preset)) is bot.ask(requests.Start()) is None
    while party.table.running:
        if bot.model.legal:
            assert bot.ask(program["choose"](bot.model.round.decision, bot.model.hand)) is None
        else:
            party.wait(1)
    assert bot.model.table.settings.rules.preset() == preset
    assert bot.saw(events.RoundEnded) and bot.saw(events.Played)
