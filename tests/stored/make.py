"""Has a release's own programs write their files. README.md says how to run it."""

import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

from tests.stored.wire import WirePlayer
from tests.support import programs
from tests.support.commits import environment_of, unpacked
from tests.support.programs import CLIENT, SERVER, Program, start_server

PORTS = {"knockout": 16285, "league": 16286, "standby": 16287, "scratch": 16288, "evening": 16289}
FLAGS = ("--turn-seconds", 600, "--bot-delay", 0)
FLAGGED = {
    "catch": "--rule call=catch",
    "skat-without-calls": "--preset skat --rule call=off",
    "own-sevens": "--rule draw_count=3 --rule stack_draws=yes --rule KS.draw=5",
}
HAND_WRITTEN = (
    "# Großmutter\r\nPreset = German\r\nhand size = 6\r\nWISH-RANK = “queen”\r\nmust_play = Ja\r\n"
)


def output(*command, input=""):
    done = programs.run(*command, input=input)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def printed(*words):
    return [json.loads(line) for line in output(*SERVER, *words).splitlines()]


def save(path, content):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def play(players, until):
    while not until():
        if mover := next((player for player in players if player.legal), None):
            mover.move()
        time.sleep(0.15)  # Within the message rate.
        for player in players:
            player.catch_up()


def play_round(players):
    table = players[0].seen["table"]
    play(players, lambda: players[0].seen["table"].get("finished") != table.get("finished"))


def play_into_next_round(players):
    dealt = players[0].until(lambda seen: seen["round"])["decision"]
    play(players, lambda: players[0].seen["round"]["decision"] > dealt + 1)


class Party:
    def __init__(self, name, *flags, password=None):
        self.name, self.password, self.players, self.tokens = name, password, {}, {}
        self.flags = [*FLAGS, *flags]
        programs.ENVIRONMENT["MAUMAU_PASSWORD"] = password or ""
        self.server = start_server(name, *self.flags, port=PORTS[name])

    def guest(self, name, **hello):
        """The real client makes the token."""
        output(*CLIENT, self.server.address, "--plain", "--watch", "--data=client", "--name", name)
        newest = max(Path("client/tokens").iterdir(), key=lambda path: path.stat().st_mtime)
        token = self.tokens[name] = json.loads(newest.read_bytes())["token"]
        hello |= {"password": self.password}
        self.players[name] = WirePlayer(self.server.port, name, token, **hello)
        return self.players[name]

    def table(self, table, names, **settings):
        players = [self.players.get(name) or self.guest(name) for name in names]
        for player in players:
            player.ask("leave")
            player.do("join", table=table, create=True)
        players[0].do("configure", settings={"turn_seconds": 0} | settings)
        players[0].do("start")
        return players

    def tournament(self, names, **options):
        entrants = [self.players.get(name) or self.guest(name) for name in names]
        entrants[0].do("open_tournament", **options)
        for entrant in entrants[1:]:
            entrant.do("enter_tournament")
        entrants[0].do("start_tournament")
        return entrants

    def admin(self, *words):
        return printed("admin", "--data", self.name, "--json", *words)[0]

    def stop(self, *commands, **more):
        time.sleep(2)  # News of a tournament is gathered before it is sent.
        present = [player for player in self.players.values() if "bye" not in player.seen]
        views = {player.name: player.views() for player in present}
        self.server.process.terminate()
        assert self.server.wait() == 0
        commands = ("export", "scores --json", *commands)
        answers = {words: printed(*words.split(), "--data", self.name) for words in commands}
        facts = {"time": int(time.time()), "flags": self.flags, "tokens": self.tokens}
        save(f"{self.name}.json", facts | {"views": views, "printed": answers} | more)


def knockout():
    """A match and a knockout in their second rounds, and a drawn card that may be played."""
    party = Party("knockout", "--bots", 1)
    rules = {"stack_draws": True, "hand_size": 6}
    match = party.table("Attic", ["Ann", "Jürgen"], rules=rules, match_rounds=3)
    play_round(match)
    match[0].do("start")
    play_into_next_round(match)
    entrants = party.tournament(["Cleo", "Dan", "Eve"], rules={"pack": 36}, rounds=2)
    play_round(entrants)
    play_into_next_round(entrants)
    [finn] = party.table("Main", ["Finn"])
    while finn.until(lambda seen: finn.legal or not seen["round"]):
        if not finn.legal:
            finn.do("start")
        elif finn.seen["round"].get("phase") == "drawn":
            break
        else:
            finn.do("draw", decision=finn.seen["round"]["decision"])
    party.stop()


def league():
    """A second party, paused in a league's second stage, with all that an organiser can set."""
    party = Party("league", "--preset", "pesten", password="kiwi")
    party.admin("party", "Autumn LAN")
    play_round(party.table("Cellar", ["Ann", "Hugo"], match_rounds=1))
    entrants = party.tournament(["Ann", "Bo"], rounds=1)
    play(entrants, lambda: entrants[0].seen["tournament"].get("champion"))

    party.admin("party", "Winter LAN")
    rules = {"name": "Oma Lene", "jokers": 2, "play_on": True, "cards": [{"card": "KS", "draw": 5}]}
    porch = party.table("Porch", ["Ann", "Hugo", "Mia"], rules=rules, match_points=500)
    play_round(porch)
    porch[0].do("start")
    play_into_next_round(porch)
    porch[0].do("manage_table", do="lock")
    options = {"format": "league", "stages": 2, "table_size": 2, "rounds": 1, "bots": "casual"}
    entrants = party.tournament(["Bo", "Cy", "Di"], **options)
    play(entrants, lambda: len(entrants[0].seen["tournament"]["stages"]) == 2)
    for entrant in entrants:
        entrant.until(lambda seen: seen["round"])
    party.guest("Troll")
    for words in ("ban Troll", "mute Mia", "hide Hugo", "organiser Ann", "tournament reserve"):
        party.admin(*words.split())
    party.admin("pause", "Pizza")

    code = party.admin("standby")["secret"].split()[-1]
    local = ("--bind", "127.0.0.1", "--no-discovery", "--port", PORTS["standby"])
    follow = ("--follow", party.server.address, "--code", code)
    standby = Program(*SERVER, *local, "--data", "standby", *follow)
    standby.expect("live copy")
    party.stop("scores --json --party 1", who=party.admin("who"), code=code, password="kiwi")
    standby.process.terminate()
    standby.wait()


def evening():
    """An ended party with a match and a league, and then a round under `catch` in which a missed
    call has been charged by the player's own next move."""
    party = Party("evening")
    party.admin("party", "Spring LAN")
    play_round(party.table("Den", ["Ann", "Bo", "Cy"], match_rounds=1))
    options = {"format": "league", "stages": 2, "table_size": 2, "rounds": 1}
    entrants = party.tournament(["Ann", "Bo", "Cy", "Di"], **options)
    play(entrants, lambda: entrants[0].seen["tournament"].get("champion"))
    party.admin("end")

    rules = {"call": "catch", "hand_size": 2, "cards": [{"card": "8", "skip": False}]}
    players = party.table("Shed", ["Ann", "Bo"], rules=rules, call_seconds=60)

    def play_until_a_call_is_charged():
        while not any(e.get("why") == "missed_call" for e in players[0].events):
            if mover := next((player for player in players if player.legal), None):
                mover.move(call=False)
            else:
                players[0].do("start")
            time.sleep(0.15)
        players[0].events.clear()

    play_until_a_call_is_charged()
    play_round(players)  # So that a finished round has one too.
    players[0].events.clear()
    play_until_a_call_is_charged()
    party.stop("scores --json --party 1")


def client():
    server = start_server("scratch", *FLAGS, port=PORTS["scratch"])
    flags = ["--name", "Ann", "--lang", "de", "--no-bell", "--four-colours"]
    flags += ["--faces", "swiss", "--no-motion"]
    typed = "set game skat\nset seconds 20\nset rounds 5\ncard ks draw 5\nsave Oma Lene\n"
    output(*CLIENT, server.address, "--plain", "--data", "client", *flags, input=typed)
    server.kill()
    shutil.rmtree("scratch")


def rule_files():
    Path("rules").mkdir()
    usage = " ".join(output(*SERVER, "rules", "--help").split())
    for preset in re.search(r"--preset NAME (classic.*?) --rules", usage)[1].split(", "):
        Path(f"rules/{preset}.toml").write_text(output(*SERVER, "rules", "--preset", preset))
    for encoding in ("utf-8-sig", "utf-16"):
        Path(f"rules/hand-written-{encoding}.toml").write_bytes(HAND_WRITTEN.encode(encoding))
    for name, flags in FLAGGED.items():
        Path(f"rules/{name}.toml").write_text(output(*SERVER, "rules", *flags.split()))
    paths = sorted(Path().rglob("*.toml"))
    save("rules.json", {str(p): printed("rules", "--json", "--rules", p)[0] for p in paths})


def commands(parties):
    exported = [output(*SERVER, "export", "--data", party) for party in parties]
    Path("records.jsonl").write_text("".join(exported))
    listed = re.findall(r"^  (\w+)  ", output(*SERVER, "--help").split("commands:")[1], re.M)
    usages = {"client": CLIENT, "serve": SERVER} | {name: [*SERVER, name] for name in listed}
    flags = {
        name: sorted(set(re.findall(r"--\w[\w-]+", output(*command, "--help"))))
        for name, command in usages.items()
    }
    simulated = printed("simulate", "--json", "--seed=1", "--rounds=20", "--bots=casual,random")
    replayed = printed("replay", "--json", "records.jsonl")
    save("commands.json", {"flags": flags, "simulate": simulated[0], "replay": replayed})


def main(commit):
    programs.ENVIRONMENT |= environment_of(commit)
    where = output(sys.executable, "-c", "import maumau_server as s; print(s.__file__)")
    assert where.startswith(str(unpacked(commit)))
    parties = [knockout, league, evening]
    for party in parties:
        party()
    client()
    rule_files()
    commands(party.__name__ for party in parties)
    for leftover in [*Path().glob("*/server.db-shm"), *Path().glob("*/server.db-wal")]:
        if leftover.name.endswith("shm") or not leftover.stat().st_size:
            leftover.unlink()


if __name__ == "__main__":
    release, commit = sys.argv[1:]
    (folder := Path(__file__).with_name(release)).mkdir()
    os.chdir(folder)
    main(commit)
