"""Seeds for tests that play at random."""

import pytest


def seeds(quick, total):
    """The first few always run, and the rest only with --slow."""
    return [pytest.param(n, marks=() if n < quick else pytest.mark.slow) for n in range(total)]
