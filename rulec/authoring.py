"""For people who write a spec by hand: a starter, a check, and a schema for their editor."""

from pathlib import Path
from typing import Any

from rulec import files
from rulec.library import load
from rulec.resources import STARTERS
from rulec.rule import Rule
from rulec.spec.dump import flow
from rulec.spec.faults import Fault, RulecError, RuleError, suggestion
from rulec.spec.model import Input, Spec
from rulec.spec.names import Namer
from rulec.spec.schema import json_schema
from rulec.templating import environment
from rulec.words import listed, printable


def check(rule: str | Path | Rule) -> list[Fault]:
    """Every error and warning in a rule. It is sound if none has the severity `error`."""
    try:
        return list(load(rule).warnings)
    except RuleError as error:
        return list(error.faults)


def new(
    name: str | Path,
    kind: str | None = None,
    *,
    copy: str | Path | Rule | None = None,
    binding_for: str | Path | Rule | None = None,
) -> Path:
    """Writes `NAME.yaml`, which must not exist yet, and returns its path.

    It is a commented starter of a kind (`points` by default), a copy of a rule, or a starter binding for a rule.
    """
    if sum(given is not None for given in (kind, copy, binding_for)) > 1:
        raise RulecError("Give only one of --kind, --copy and --binding-for.")
    path = Path(name) if Path(name).suffix in (".yaml", ".yml") else Path(f"{name}.yaml")
    if path.exists():
        raise RulecError(f"{path} exists already. Choose another name.")
    if copy is not None:
        load(copy).save(path)
    elif binding_for is not None:
        files.write(path, _starter_binding(load(binding_for).spec, path))
    else:
        files.write(path, _starter_rule(kind or "points", path))
    return path


def _starter_rule(kind: str, path: Path) -> str:
    if kind not in STARTERS:
        raise RulecError(f"There is no starter of the kind '{kind}'.{suggestion(kind, STARTERS)}")
    name = Namer().fresh(path.stem)
    return _starter(kind, path, name=flow(name), title=f"{name.replace('_', ' ').capitalize().strip()} rule")


def _starter_binding(spec: Spec, path: Path) -> str:
    columns = {name: _unchanged(name, declared) for name, declared in spec.inputs.items()}
    return _starter("binding", path, spec=spec, columns=columns, flow=flow, listed=listed, printable=printable)


def _unchanged(name: str, declared: Input) -> dict[str, Any]:
    """A binding of the input that changes nothing, with each key that a site may need."""
    codes = {level: level for level in declared.levels if declared.type == "category"}
    keys = {"column": declared.column or name, "unit": declared.unit, "codes": codes}
    return {key: value for key, value in keys.items() if value}


def _starter(template: str, path: Path, **values: Any) -> str:
    return environment().get_template(f"starters/{template}.yaml.j2").render(file=printable(path.name), **values)


def schema() -> dict[str, Any]:
    """The JSON Schema of a spec file, for completion in an editor."""
    return json_schema()
