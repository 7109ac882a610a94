"""Names, texts, numbers and comments as a dialect must have them."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from rulec.spec.expression import number_text
from rulec.spec.faults import RulecError
from rulec.targets.printer import one_line
from rulec.targets.sql.dialects.base import Dialect

# Some engine, client or templating step gives each of these a meaning even inside quotes.
_RISKY = re.compile(r"([\x00-\x1f\x7f\\$&{`])")
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9_]*")
_PART = r'"(?:[^"]|"")+"|`[^`]+`|\[[^\]]+\]|[^."`\[\]]+'
_IN_COMMENTS = str.maketrans(";\\`", ",/'")
_LONGEST_CHAIN = 32
_SAFE_DIGITS = 7


@lru_cache(maxsize=4096)
def comment(text: str) -> str:
    """A line comment that cannot end a statement or a function's body, or start a client's substitution."""
    return "-- " + re.sub(r"([$&{])(?=\S)", r"\1 ", one_line(text)).translate(_IN_COMMENTS)


def quoted(dialect: Dialect, name: str) -> str:
    if not name or "\0" in name or "${" in name:
        raise RulecError(f"{name!r} cannot be a name in SQL. Give the column another in a binding file.")
    opening, closing = dialect.quotes
    if dialect.backslash_in_names:
        name = name.replace("\\", "\\\\")
    return opening + name.replace(closing, dialect.escaped_quote) + closing


def column_name(dialect: Dialect, name: str, names: str = "auto") -> str:
    """A plain lower-case name means what it would unquoted, and any other is exact, unless `names` settles it."""
    folds = names == "folded" or (names == "auto" and _PLAIN_NAME.fullmatch(name))
    return quoted(dialect, _folded(dialect, name) if folds else name)


def object_name(dialect: Dialect, written: str, suffix: str = "") -> str:
    """The name of a table, view or function, written as in SQL: parts between dots, each exact if it is quoted."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART}))*", written):
        raise RulecError(f"'{written}' is not a name such as patients, ward.patients or ward.\"Patients\".")
    parts = [
        part[1:-1].replace('""', '"') if part[0] in '"`[' else _folded(dialect, part)
        for part in re.findall(_PART, written)
    ]
    parts[-1] += _folded(dialect, suffix)
    return ".".join(quoted(dialect, part) for part in parts)


def _folded(dialect: Dialect, name: str) -> str:
    return name.lower() if dialect.folds == "lower" else name.upper() if dialect.folds == "upper" else name


def text(dialect: Dialect, value: str) -> str:
    parts = [
        dialect.character.format(ord(part))
        if index % 2
        else dialect.string.format(part.replace("'", dialect.apostrophe))
        for index, part in enumerate(_RISKY.split(value))
        if part or not value
    ]
    return parts[0] if len(parts) == 1 else f"({concatenated(dialect, parts)})"


def concatenated(dialect: Dialect, parts: Sequence[str], space: str = " ") -> str:
    if len(parts) > _LONGEST_CHAIN:
        groups = (parts[at : at + _LONGEST_CHAIN] for at in range(0, len(parts), _LONGEST_CHAIN))
        return concatenated(dialect, [f"({concatenated(dialect, group, space)})" for group in groups], space)
    if dialect.concatenation.isalpha():
        return f"{dialect.concatenation}({f',{space}'.join(parts)})"
    return f"{space}{dialect.concatenation} ".join(parts)


def double(dialect: Dialect, value: float) -> str:
    """A constant of type double. Most engines take a plain one for a DECIMAL."""
    plain = number_text(abs(value))
    exponent = plain if "e" in plain else f"{plain}e0"
    return "-" * (value < 0) + dialect.constant.format(plain=plain, point=repr(abs(value)), exponent=exponent)


def number(dialect: Dialect, value: float) -> str:
    """A constant that will meet a double: plain where that is safe."""
    plain = number_text(value)
    if abs(value) < 1e9 and ((value * 8).is_integer() or ("e" not in plain and len(plain) <= dialect.plain_digits)):
        return plain
    return plain if "e" in plain and len(plain) < dialect.plain_digits else double(dialect, value)


def exact_number(dialect: Dialect, value: float) -> str:
    """A threshold, for which the last bit matters. SQLite reads about one long constant in 10,000 a bit off."""
    plain = number_text(value)
    if not dialect.misreads_constants or len(plain.partition("e")[0].replace(".", "").strip("-0")) <= _SAFE_DIGITS:
        return number(dialect, value)
    fraction, exponent = math.frexp(value)
    numerator, denominator = fraction.as_integer_ratio()
    return f"({numerator} * POWER(2, {exponent - denominator.bit_length() + 1}) /* {plain} */)"
