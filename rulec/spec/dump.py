"""YAML out, laid out as a person would write it, and read back unchanged by `Source`."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from rulec.spec.expression import as_number, number_text
from rulec.spec.model import Example, Form, Input, Leaf, Level, Predictor, Spec
from rulec.spec.slips import with_plain_minus
from rulec.spec.source import NULL_WORDS

_WIDTH = 120
_MAX_SIMPLE_KEY = 1000
_FIRST = ("label", "unit", "levels", "intercept", "baseline_survival", "mean")
_PROSE = {"version", "title", "label", "unit", "column"}
_SECTIONS = {"about", "inputs", "eligible", "derived", "outputs", "examples", "training"}
_UNSAFE = re.compile(r"""^[\s!&*?|>%@`"'#:,\[\]{}=<]|^-(\s|--|$)|^\.\.\.|:(\s|$)|\s#|\s$""")
_UNSAFE_IN_FLOW = re.compile(r"[,\[\]{}?:]")
# Other YAML readers would take these for flags.
_FLAG_WORDS = {"yes", "no", "on", "off"}


class _Quoted(str):
    """Text that must not be mistaken for a number."""


class _Inline(dict[str, Any]):
    """A mapping that goes on one line if it fits."""


def dump(spec: Spec) -> str:
    lines = []
    for key, value in _plain(spec).items():
        if key in _SECTIONS:
            lines.append("")
        lines.extend(_entry(key, value, ""))
    return "\n".join(lines) + "\n"


def _plain(part: Any) -> Any:
    if isinstance(part, BaseModel):
        return _fields(part)
    if isinstance(part, list | tuple):
        return [_plain(item) for item in part]
    if not isinstance(part, dict):
        return part
    if part and all(isinstance(level, Level) and not (level.label or level.advice) for level in part.values()):
        return list(part)
    return {key: _plain(value) for key, value in part.items()}


def _fields(part: BaseModel) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, field in type(part).model_fields.items():
        value = getattr(part, name)
        plain = None if value == field.default else _plain(value)
        # A model with nothing in it is still the value's form.
        if plain is not None and (plain != {} or isinstance(value, Predictor)):
            fields[field.alias or name] = _Quoted(value) if name in _PROSE and as_number(value) is not None else plain
        elif field.is_required():
            fields[name] = {}
    for terms in filter(None, map(fields.get, ("terms", "points"))):
        terms.update({key: _Inline(rows) for key, rows in terms.items() if _lists_levels(rows)})
    if isinstance(part, Example):
        return {key: _Inline(values) for key, values in fields.items()}
    if isinstance(part, Form | Predictor):
        return {key: fields[key] for key in _FIRST if key in fields} | fields
    return _Inline(fields) if isinstance(part, Input | Level | Leaf) else fields


def _lists_levels(rows: object) -> bool:
    return isinstance(rows, dict) and not any(re.search(r"[<>=(]", key) for key in rows)


def _entry(key: str, value: Any, indent: str) -> Iterator[str]:
    head = f"{indent}{_scalar(key)}:"
    if len(head.encode()) > _MAX_SIMPLE_KEY:
        yield f"{indent}? {_scalar(key)}"
        head = f"{indent}:"
    if (line := _one_line(value, _WIDTH - len(head))) is not None:
        yield f"{head} {line}"
    else:
        yield head
        yield from _block(value, indent + "  ")


def _block(value: Any, indent: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _entry(key, item, indent)
        return
    for item in value:
        if (line := _one_line(item, _WIDTH - len(indent))) is not None:
            yield f"{indent}- {line}"
        else:
            first, *rest = _block(item, indent + "  ")
            yield from (f"{indent}- {first.lstrip()}", *rest)


def _one_line(value: Any, room: int) -> str | None:
    if not isinstance(value, dict | list):
        return _scalar(value)
    if not value or (isinstance(value, list) and not any(isinstance(item, dict) for item in value)):
        return flow(value)
    return line if isinstance(value, _Inline) and len(line := flow(value)) < room else None


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return _quote(value) if isinstance(value, str) and _UNSAFE_IN_FLOW.search(value) else _scalar(value)


def _scalar(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return number_text(value)
    mistakable = isinstance(value, _Quoted) or value in NULL_WORDS or value.lower() in _FLAG_WORDS
    mistakable = mistakable or with_plain_minus(value) != value
    return _quote(value) if mistakable or _UNSAFE.search(value) or not value.isprintable() else value


def _quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in escaped) + '"'
