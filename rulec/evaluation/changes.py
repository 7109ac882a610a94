"""What differs between two specs, in words. Layout, and the spelling of a number or formula, are no difference."""

import ast
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rulec.spec.expression import as_number, number_text
from rulec.spec.model import FORMS, Spec
from rulec.words import counted

_SUBJECTS = {"inputs": "Input", "derived": "Derived value", "outputs": "Output"}
_WORDING = {"name", "title", "version", "about", "examples", "training", "label", "help", "advice", "usual", "n"}
_IN_BULK = {"covariance", "standard_errors", "trees", "examples", "training"}
_MODELS = {"linear": "a linear model", "logistic": "a logistic model", "cox": "a Cox model"}


@dataclass(frozen=True)
class Change:
    subject: str
    place: tuple[str, ...]
    """The keys within the subject."""
    old: str | None
    new: str | None
    text: str
    wording_only: bool


@dataclass(frozen=True)
class _At:
    subject: str
    place: tuple[str, ...] = ()
    is_wording: bool = False

    def inside(self, key: str, is_wording: bool = False) -> "_At":
        return replace(self, place=(*self.place, key), is_wording=self.is_wording or is_wording)

    def change(self, old: str | None, new: str | None, text: str) -> Change:
        where = ", ".join(key for key in self.place if key not in (*FORMS, "terms", "about"))
        where = f"row {where}" if where.isdigit() else where
        return Change(self.subject, self.place, old, new, f"{where}: {text}" if where else text, self.is_wording)


Compare = Callable[[Any, Any, _At], Iterator[Change]]


def changes(old: Spec, new: Spec) -> list[Change]:
    empty: dict[str, Any] = {"about": {}, "derived": {}}
    before, after = empty | old.plain(), empty | new.plain()
    found: list[Change] = []
    for section, subject in _SUBJECTS.items():
        ours, theirs = before.pop(section), after.pop(section)
        for name in ours | theirs:
            found += _value(ours.get(name), theirs.get(name), _At(f"{subject} {name}"))
    return found + list(_fields(before, after, _At("The rule")))


def _value(old: Any, new: Any, at: _At) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict) and _form(old) == _form(new):
        return _fields(old, new, at)
    return _texts(_describe(old), _describe(new), at)


def _fields(old: Mapping[str, Any], new: Mapping[str, Any], at: _At) -> Iterator[Change]:
    """Parts whose keys belong to the language."""
    for key in {**old, **new}:
        before, after, here = old.get(key), new.get(key), at.inside(key, key in _WORDING)
        if key == "levels":
            yield from _levels(before or {}, after or {}, here)
        elif before == after:
            continue
        elif key in _IN_BULK:
            yield here.change(None, None, "changed")
        elif key in ("terms", "points"):
            yield from _rows(before or {}, after or {}, here, _term)
        elif key in _AS_ROWS:
            yield from _rows(dict(_AS_ROWS[key](before)), dict(_AS_ROWS[key](after)), here, _value)
        else:
            yield from _value(before, after, here)


def _rows(old: Mapping[str, Any], new: Mapping[str, Any], at: _At, compare: Compare) -> Iterator[Change]:
    """Parts whose keys are the author's conditions."""
    ours, theirs = ({_meaning(key): (key, row) for key, row in each.items()} for each in (old, new))
    for meaning, (key, _) in (ours | theirs).items():
        yield from compare(ours.get(meaning, (key, None))[1], theirs.get(meaning, (key, None))[1], at.inside(key))


def _term(old: Any, new: Any, at: _At) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        return _rows(old, new, at, _value)
    listed = (
        _listed(f"{key}: {_describe(row)}" for key, row in x.items()) if isinstance(x, dict) else x for x in (old, new)
    )
    return _texts(next(listed), next(listed), at)


def _levels(old: Mapping[str, Any], new: Mapping[str, Any], at: _At) -> Iterator[Change]:
    if list(old) != list(new):
        before, after = ", ".join(old), ", ".join(new)
        yield at.change(before, after, f"were {before or 'none'}; now {after or 'none'}")
    for level in filter(new.__contains__, old):
        yield from _fields(old[level], new[level], at.inside(level))


def _texts(old: str | None, new: str | None, at: _At) -> Iterator[Change]:
    if old is None and new is not None:
        yield at.change(old, new, f"added, as {_shown(new, at)}")
    elif new is None and old is not None:
        yield at.change(old, new, f"removed; it was {_shown(old, at)}")
    elif old is not None and new is not None and old != new and (at.is_wording or _meaning(old) != _meaning(new)):
        yield at.change(old, new, f"was {_shown(old, at, new)}, now {_shown(new, at, old)}")


def _form(entry: Mapping[str, Any]) -> str | None:
    return next((form for form in FORMS if form in entry), None)


def _meaning(text: str) -> float | str:
    if (number := as_number(text)) is not None:
        return number
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval")
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and type(node.value) is int:
                node.value = float(node.value)
            elif isinstance(node, ast.Name):
                node.id = ast.get_source_segment(text, node) or node.id
        return ast.dump(tree)
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return text


def _paths(branch: Any, way: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """A tree as a table, with a row for each leaf."""
    if isinstance(branch, dict) and "if" in branch:
        test = branch["if"]
        yield from _paths(branch["then"], (*way, f"({test})" if " or " in test else test))
        yield from _paths(branch["else"], (*way, f"not ({test})"))
    else:
        yield " and ".join(way) or "always", branch.get("value", branch) if isinstance(branch, dict) else branch


def _cases(cases: list[dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    for entry in cases:
        yield from entry.items()
    yield "the order", "[" + ", ".join(key for entry in cases for key in entry if key != "else") + "]"


_AS_ROWS: dict[str, Callable[[Any], Any]] = {"table": dict.items, "tree": _paths, "cases": _cases}


def _listed(items: Any) -> str:
    return "{" + ", ".join(items) + "}"


def _describe(value: Any) -> str | None:
    if isinstance(value, tuple | list):
        return " to ".join(map(number_text, value))
    if not isinstance(value, dict):
        return None if value is None else str(value)
    form = _form(value)
    if form is None:
        return (
            f"an input of type {value['type']}" if "type" in value else _listed(f"{k}: {v}" for k, v in value.items())
        )
    body = value[form]
    if form in _MODELS:
        return f"{_MODELS[form]} of {', '.join(body.get('terms', ())) or 'no terms'}"
    if form == "table":
        return f"a table of {counted(len(body), 'row')}" + (f" by {value['by']}" if "by" in value else "")
    if form == "tree":
        return f"a tree of {counted(len(list(_paths(body))), 'path')}"
    if form == "points":
        return f"points for {', '.join(map(str, body))}"
    return counted(len(body), "case") if form == "cases" else str(body)


def _shown(text: str, at: _At, other: str = "") -> str:
    """Short, but with enough digits to differ from the other. A logistic coefficient comes with its odds ratio."""
    number, rival = as_number(text), as_number(other)
    if at.is_wording:
        return f"“{text}”"
    if number is None:
        return textwrap.shorten(text, 400, placeholder=" ...")
    digits = next((n for n in range(4, 17) if rival is None or f"{number:.{n}g}" != f"{rival:.{n}g}"), 17)
    shown = text if len(text) <= 8 else f"{number:.{digits}g}"
    if "points" in at.place:
        return f"{shown} point{'' if abs(number) == 1 else 's'}"
    is_coefficient = "logistic" in at.place and "terms" in at.place and abs(number) < 100
    return f"{shown} (odds ratio {math.exp(number):.4g})" if is_coefficient else shown
