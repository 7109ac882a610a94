"""One printer a language. A printer knows syntax only, and its template knows layout only."""

from typing import NamedTuple


class Language(NamedTuple):
    label: str
    ending: str
    """What follows the rule's name in the name of its file."""


LANGUAGES = {
    "python": Language("Python", ".py"),
    "numpy": Language("NumPy", "_numpy.py"),
    "javascript": Language("JavaScript", ".mjs"),
}
"""Each is a module here with `render(program, templates)`. So is `sql`, which has a file for each dialect."""
