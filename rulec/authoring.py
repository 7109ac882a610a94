"""For people who write a spec by hand: a starter, a check, and a schema for their editor."""

from pathlib import Path
from typing import Any

from rulec import files
from rulec.library import load
from rulec.resources import STARTERS
from rulec.rule import Rule
from rulec.spec.faults import Fault, RulecError, RuleError, suggestion
from rulec.spec.names import Namer
from rulec.spec.schema import json_schema
from rulec.templating import environment


def check(rule: str | Path | Rule) -> list[Fault]:
    """Every error and warning in a rule. It is sound if none has the severity `error`."""
    try:
        return list(load(rule).warnings)
    except RuleError as error:
        return list(error.faults)


def new(name: str | Path, kind: str = "points") -> Path:
    """Writes a commented starter to `NAME.yaml`, which must not exist yet, and returns its path."""
    if kind not in STARTERS:
        raise RulecError(f"There is no starter of the kind '{kind}'.{suggestion(kind, STARTERS)}")
    path = Path(name) if Path(name).suffix in (".yaml", ".yml") else Path(f"{name}.yaml")
    if path.exists():
        raise RulecError(f"{path} exists already. Choose another name.")
    clean = Namer().fresh(path.stem)
    words = {"name": f'"{clean}"' if clean.lower() == "null" else clean, "file": " ".join(path.name.split())}
    title = f"{clean.replace('_', ' ').capitalize().strip()} rule"
    files.write(path, environment().get_template(f"starters/{kind}.yaml.j2").render(title=title, **words))
    return path


def schema() -> dict[str, Any]:
    """The JSON Schema of a spec file, for completion in an editor."""
    return json_schema()
