import random
import tracemalloc
import typing

import msgpack
import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.codec import REQUEST_LIMITS, ProtocolError, pack, reader_for, unpack
from maumau_protocol.framing import FrameTooLarge, SharedFrame, Splitter, frame
from maumau_protocol.schema import schema
from maumau_protocol.views import Hand
from tests.bench.fuzz import fuzz_frames
from tests.support.mutations import example

KINDS = [(union, k) for union in (requests.Request, replies.Reply) for k in typing.get_args(union)]


def request(plain):
    return reader_for(requests.Request)(unpack(msgpack.packb(plain), REQUEST_LIMITS))


@pytest.mark.parametrize(("union", "kind"), KINDS, ids=[kind.tag for _, kind in KINDS])
def test_every_message_survives_the_wire(union, kind):
    rng = random.Random(kind.tag)
    for _ in range(20):
        message = example(kind, rng)
        assert reader_for(union)(unpack(pack(message))) == message


def test_defaults_are_left_out():
    assert unpack(pack(requests.Play(3, "7H"))) == {"type": "play", "decision": 3, "card": "7H"}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"decision": True}, "decision: expected a whole number"),
        ({"decision": 1.0}, "decision: expected a whole number"),
        ({"decision": -1}, "decision: expected a whole number"),
        ({"decision": None}, "decision: expected a whole number"),
        ({"card": "1H"}, "card: expected"),
        ({"card": ["7H"]}, "card: expected"),
        ({"wish": "X"}, "wish: expected"),
        ({"call": 1}, "call: expected true or false"),
        ({"type": 5}, "expected a map with a type"),
    ],
)
def test_a_wrong_value_is_named(change, complaint):
    with pytest.raises(ProtocolError, match=complaint):
        request({"type": "play", "decision": 1, "card": "7H"} | change)


def test_a_missing_field_is_named():
    with pytest.raises(ProtocolError, match="card: missing"):
        request({"type": "play", "decision": 1})


def test_what_a_later_release_adds_is_skipped():
    assert request({"type": "draw", "decision": 1, "flourish": [1]}) == requests.Draw(1)
    assert request({"type": "juggle"}) is None
    update = {"type": "update", "seq": 2, "events": [{"type": "confetti"}, {"type": "reversed"}]}
    assert reader_for(replies.Reply)(update) == replies.Update(2, (events.Reversed(),))


def test_text_arrives_without_controls():
    assert request({"type": "say", "text": "a\x1b[2J\u202eb\n<b>"}).text == "a\ufffd[2Jb <b>"
    lobby = {"type": "lobby", "tables": [], "people": ["Ann", "a\x1bb"]}
    assert reader_for(replies.Reply)(lobby).people == ("Ann", "a\ufffdb")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xc1",
        b"\x01",
        b"\x80\x80",
        b"\x81\x01\x01",
        b"\x81\xa1a\xd4\x01x",
        b"\x81\xa1\xff\x01",
        b"\x81\xa1a" + b"\x91" * 2000 + b"\x01",
    ],
)
def test_what_is_no_map_is_an_error(body):
    with pytest.raises(ProtocolError):
        unpack(body, REQUEST_LIMITS)


def test_nested_array_headers_cannot_claim_memory():
    tracemalloc.start()
    with pytest.raises(ProtocolError):
        unpack(b"\xdc\x0f\xff" * 21845, REQUEST_LIMITS)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize("piece", [1, 2, 5, 1000])
def test_frames_are_found_however_the_stream_is_cut(piece):
    messages = [requests.Draw(1), requests.Say("x" * 150), requests.Ping()]
    stream, splitter = b"".join(map(frame, messages)) + b"\0\0", Splitter(REQUEST_LIMITS)
    pieces = [stream[at : at + piece] for at in range(0, len(stream), piece)]
    assert [body for data in pieces for body in splitter.feed(data)] == list(map(pack, messages))


def test_a_large_frame_is_refused_at_its_header_after_the_good_ones():
    bodies = Splitter(REQUEST_LIMITS).feed(frame(requests.Ping()) + (2**16 + 1).to_bytes(4, "big"))
    assert next(bodies) == pack(requests.Ping())
    with pytest.raises(FrameTooLarge):
        next(bodies)


def test_a_shared_frame_equals_the_whole_message():
    hand, shared = Hand(1, ("7H",)), SharedFrame(replies.Update(5, (events.Won(1),)), pack("hand"))
    assert shared.including(pack(hand)) == frame(replies.Update(5, (events.Won(1),), hand=hand))
    assert shared.public() == frame(replies.Update(5, (events.Won(1),)))


def test_spoiled_frames_are_read_or_rejected_and_break_no_table():
    counts = fuzz_frames(10_000, seed=1)
    assert counts["rejected"] > 5000
    assert counts["handled"] > 100


def test_schemas_are_values():
    assert len({requests.Draw(1), requests.Draw(1), requests.Draw(2), requests.Pass(1)}) == 3
    assert requests.Call() == requests.Call() != requests.Catch()
    assert repr(requests.Draw(1)) == "Draw(decision=1)"


def test_a_program_may_subclass_a_message():
    @schema
    class Note:
        text: str

    class Mine(Note):
        pass

    assert Mine("hello").text == "hello"
