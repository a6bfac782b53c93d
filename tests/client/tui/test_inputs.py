import pytest

from tests.support.english import english


@pytest.mark.parametrize("pieces", [["d\n1\nun\n"], ["dude"], list("1 d\r"), ["\r\r\r"]])
def test_an_unmarked_paste_makes_no_moves(typist, pieces):
    ann = typist()
    assert english("pasted") in ann.send(*pieces)
    assert not ann.moved


def test_keys_that_a_slow_link_has_bunched_still_count(typist):
    ann = typist()
    ann.type("t", "hello\r", "m2")
    assert (ann.said, ann.moved) == (["hello"], True)


@pytest.mark.parametrize("click", ["\x1b[<0;{x};24M", "\x1b[32;{x};24M", "\x1b[M {byte}8"])
def test_each_kind_of_mouse_report(typist, click):
    ann = typist()
    x = ann.ann.lines()[-1].index("D draw") + 1
    assert "You draw" in ann.send(click.format(x=x, byte=chr(32 + x)))
