"""A checked rule, and everything that can be made from it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, overload

from rulec import files
from rulec.checker import find_faults
from rulec.program.lowering import Lowering, lower
from rulec.program.program import Program
from rulec.spec.binding import Binding, read_binding
from rulec.spec.bulk import in_bulk
from rulec.spec.dump import dump
from rulec.spec.faults import RulecError, RuleError, suggestion
from rulec.spec.model import FORMAT_VERSION, Spec
from rulec.spec.source import Source
from rulec.spec.validation import validate_spec
from rulec.targets import LANGUAGES, python

Bind = str | Path | Binding | None

SCORERS = (*LANGUAGES, "sql")
DOCUMENTS = ("card", "calculator")
"""Each is a module of `rulec.publishing` with `render(rule, templates, ...)`."""


def _renderer(package: str, target: str) -> Callable[..., str | bytes]:
    render: Callable[..., str | bytes] = import_module(f"rulec.{package}.{target}").render
    return render


class Rule:
    """Making one checks its spec, and raises `RuleError` with every fault."""

    @in_bulk()
    def __init__(self, spec: Spec, source: Source | None = None, path: Path | None = None) -> None:
        self.spec = spec
        self.path = path
        self._source = source
        lowering = Lowering(spec)
        if not lowering.faults:
            self.program = lowering.program()
        faults = [source.locate(fault) if source else fault for fault in find_faults(lowering, self.trial)]
        if any(fault.severity == "error" for fault in faults):
            raise RuleError(faults)
        self.warnings = tuple(faults)

    @classmethod
    def from_yaml(cls, text: str, name: str = "<text>") -> "Rule":
        return cls.from_source(Source(name, text))

    @classmethod
    @in_bulk()
    def from_source(cls, source: Source, path: Path | None = None) -> "Rule":
        return cls(validate_spec(source.data(), source), source, path)

    @classmethod
    @in_bulk()
    def from_dict(cls, data: Mapping[str, Any]) -> "Rule":
        """From the keys of a spec file. Numbers and flags may stand where the file would have their text."""
        return cls(validate_spec({"rulec": FORMAT_VERSION, **data}))

    @property
    def name(self) -> str:
        return self.spec.name

    @cached_property
    def score(self) -> python.Score:
        """`score(age=72, sex="male")` gives the outputs and `status`. It is the generated function itself."""
        return python.scorer(self.program)

    def trial(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """As `score`, for checks. Half of a tree's code says why a result is empty, and is compiled only if one is."""
        return self._score_if_complete(**inputs) or self.score(**inputs)

    @cached_property
    def _score_if_complete(self) -> python.Score:
        is_worth_it = any(reason.steps for reason in self.program.reasons)
        return python.scorer(replace(self.program, reasons=())) if is_worth_it else self.score

    def score_table(self, frame: Any, **options: Any) -> Any:
        """The outputs and `status` for each row, as the kind of frame given: pandas, Polars or Arrow."""
        return import_module("rulec.tables.scoring").score_table(self, frame, **options)

    def binding(self, bind: Bind) -> Binding | None:
        return read_binding(bind, self.spec) if isinstance(bind, str | Path) else bind

    def lowered(self, bind: Bind = None, explain: bool = False) -> Program:
        return lower(self.spec, self.binding(bind), explain) if bind or explain else self.program

    @overload
    def render(self, target: Literal["card"], **options: Any) -> bytes: ...
    @overload
    def render(self, target: Literal["calculator", "python", "numpy", "javascript", "sql"], **options: Any) -> str: ...
    @overload
    def render(self, target: str, **options: Any) -> str | bytes: ...
    def render(self, target: str, *, templates: str | Path | None = None, **options: Any) -> str | bytes:
        """One artefact. Every scorer takes `bind` and `explain`; SQL also `dialect`, `table`, `form` and `prefix`."""
        overrides = Path(templates) if templates else None
        if target in DOCUMENTS:
            return _renderer("publishing", target)(self, overrides, **options)
        if target in SCORERS:
            binding = self.binding(options.pop("bind", None))
            program = self.lowered(binding, options.pop("explain", False))
            if target == "sql":
                options["binding"] = binding
            return _renderer("targets", target)(program, overrides, **options)
        raise RulecError(f"'{target}' cannot be rendered.{suggestion(target, SCORERS + DOCUMENTS)}")

    def to_yaml(self) -> str:
        """The text that the rule was read from, comments and all, or else its spec written out."""
        return self._source.text if self._source else dump(self.spec)

    def save(self, path: str | Path) -> None:
        files.write(path, self.to_yaml())

    def __reduce__(self) -> tuple[Any, ...]:
        return Rule, (self.spec, self._source, self.path)

    def __repr__(self) -> str:
        return f"<Rule {self.name}: {', '.join(self.spec.inputs)} -> {', '.join(self.spec.outputs)}>"

    def _repr_html_(self) -> str:
        html: str = import_module("rulec.publishing.card").as_html(self)
        return html
