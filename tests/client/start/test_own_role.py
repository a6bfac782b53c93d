import pytest

from tests.support.english import english
from tests.support.programs import CLIENT, free_address, run


@pytest.fixture
def pair(start, tmp_path):
    """Ann hosts, and Bo has become the standby. Both are in a round."""
    client = [*CLIENT, free_address(), "--plain", "--name"]
    ann = start(*client, "Ann", "--serve", "--data", tmp_path / "ann")
    ann.expect("You are an organiser")
    bo = start(*client, "Bo", "--data", tmp_path / "bo")
    bo.type("standby\nyes")
    ann.expect("Offering to be the standby: Bo. Type admin standby")
    ann.type("admin standby Bo\nyes")
    bo.expect("This computer is the standby")
    ann.expect("Bo is the standby")
    ann.type("start")
    bo.hand = bo.expect("Your hand.*")[0]
    return ann, bo


@pytest.mark.slow
def test_a_host_who_quits_ends_the_party_and_guests_leave_with_a_page(start, tmp_path):
    address = free_address()
    host = start(*CLIENT, address, "--serve", "--plain", "--name=Ann", "--data", tmp_path / "a")
    host.expect("Connected as Ann")
    guest = start(*CLIENT, address, "--autoplay", "--name=Bo", "--data", tmp_path / "b")
    host.expect("Bo sits down")
    host.type("start")
    host.expect("Round 1 begins")
    host.type("leave")
    host.type("yes")
    guest.expect("Bo wins")
    host.type("quit")
    host.expect("end the party")
    host.type("end")
    host.expect("1st: Bo")
    host.type("quit")
    host.type("yes")
    host.expect(r"You came 2nd of 2.*\.html")
    assert (host.wait(), guest.wait()) == (0, 0)
    assert english("goodbye") in guest.output


def test_whoever_serves_is_the_organiser_and_a_guest_on_that_computer_is_not(start, tmp_path):
    client = [*CLIENT, free_address(), "--plain", "--name"]
    start(*client, "Ann", "--serve", "--data", tmp_path).expect("You are an organiser")
    said = run(*client, "Bo", "--data", tmp_path / "guest", input="server\n").stdout
    assert "Organisers: Ann.\n" in said


@pytest.mark.slow
def test_an_organiser_at_the_table_hears_of_an_offer(start, terminal, tmp_path):
    client = [*CLIENT, free_address(), "--name"]
    ann = terminal(*client, "Ann", "--serve", "--data", tmp_path / "ann")
    ann.expect("A organise")
    start(*client, "Bo", "--plain", "--data", tmp_path / "bo").type("standby\nyes")
    ann.expect("Offering to be the standby: Bo. To accept")


@pytest.mark.slow
def test_a_host_who_quits_hands_over_to_a_guest(pair):
    ann, bo = pair
    ann.type("quit")
    ann.expect("hand over, then quit")
    ann.type("hand-over")
    assert ann.wait() == 0
    assert ann.output.endswith("The party goes on without this computer.\n")
    bo.expect("Ann (leaves|has left)")
    assert english("standby.hosting") in bo.output
    bo.type("quit\nyes")
    bo.expect("To resume it: maumau-server --data")


@pytest.mark.slow
def test_the_standby_is_asked_when_the_host_falls_silent(pair):
    ann, bo = pair
    ann.kill()
    bo.expect("fallen silent.*Type yes or no")
    bo.type("yes")
    bo.expect("Connected again")
    bo.type("hand")
    assert bo.expect("Your hand.*")[0] == bo.hand
