"""The English text with a key, so that rewording it breaks no test of behaviour."""

import re

from maumau_client.text.words import Words

english = Words("en")


def first_sentence(key, **values):
    """For a text that the screen wraps."""
    return re.split(r"(?<=[.?!]) ", english(key, **values))[0]
