from maumau_protocol import replies, requests
from maumau_server.saved_format import JournalEntry
from maumau_server.store.saver import Saver
from tests.support.party import Party


def test_a_bug_in_a_commit_is_reported_as_one_and_costs_only_its_table(monkeypatch):
    party = Party()
    party.may_crash, core = True, party.core
    saver = Saver(party.store, core.everything, core.set_saving, core.could_not_save)
    party.commit = lambda changes: saver.save(changes, party.now)
    ann, bo = party.guest("Ann"), party.guest("Bo", requests.Join("Attic", create=True))
    attic, write = core.tables.named("Attic").state.id, party.store._write

    def planted(change):
        if isinstance(change, JournalEntry) and change.table == attic:
            raise KeyError("planted")
        write(change)

    monkeypatch.setattr(party.store, "_write", planted)
    bo.send(requests.Say("hello"))
    ann.send(requests.Say("still here"))
    assert [type(crash.error) for crash in party.crashes] == [KeyError]
    assert (core.saving, bo.last(replies.Notice).code) == (True, "table_crashed")
    [saved] = party.store.load().tables
    assert saved.journal[-1].events[-1].text == "still here"
