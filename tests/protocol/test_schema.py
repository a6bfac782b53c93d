from dataclasses import field

import pytest

from maumau_protocol.codec import reader_for
from maumau_protocol.schema import changed_fields, schema
from maumau_protocol.views import Score


@pytest.mark.parametrize(
    "body",
    [
        {"__annotations__": {"a": tuple}, "a": field(default_factory=tuple)},
        {"__annotations__": {"a": int}, "a": field(default=0, kw_only=True)},
        {"__annotations__": {"a": int, "b": int}, "a": 0},
        {"__annotations__": {"type": str}},
        {"__post_init__": lambda self: None},
        {"__eq__": lambda self, other: True},
    ],
)
def test_what_it_would_silently_ignore_is_refused(body):
    with pytest.raises(TypeError, match="does not support"):
        schema(type("Odd", (), body))


def test_a_schema_cannot_extend_another_or_hold_what_the_codec_cannot_read():
    with pytest.raises(TypeError, match="base class"):
        schema(type("More", (Score,), {}))
    with pytest.raises(TypeError, match="cannot read"):
        reader_for(schema(type("Odd", (), {"__annotations__": {"a": bytes}})))


def test_changed_fields_are_those_that_differ_from_their_defaults():
    changed = changed_fields(Score("Ann", False, 1, 0, 0, 0, stars=2))
    assert ("stars" in changed, "wins" in changed, "place" in changed) == (True, True, False)
