"""Where the shipped rules and templates are: inside the package once installed, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
RULES = _ROOT / "rules"
STARTERS = ("points", "tree", "table", "formula", "logistic", "linear", "cox")
"""Each has a template in `starters`."""
