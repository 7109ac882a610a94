import sys
from pathlib import Path
from typing import Any

import click

from rulec import files
from rulec.cli.common import bind_option, explain_option, load_rule, out_option, prefix_option, say, templates_option
from rulec.targets import LANGUAGES

_SCORER = {"bind", "explain"}
_OPTIONS = {
    "card": {"paper"},
    "calculator": set(),
    **dict.fromkeys(LANGUAGES, _SCORER),
    "sql": _SCORER | {"dialect", "table", "form", "prefix", "name"},
}


@click.command("render")
@click.argument("rule")
@click.argument("target", type=click.Choice(list(_OPTIONS)))
@out_option(click.Path(path_type=Path), "The file to write, or for --as dbt a project's folder.")
@click.option("--dialect", help="SQL: the engine.  [default: postgres]")
@click.option("--table", help="SQL: the table to score.  [default: patients]")
@click.option(
    "--as",
    "form",
    type=click.Choice(["select", "view", "function", "dbt", "selftest"]),
    help="SQL: the kind of statement.  [default: select]",
)
@click.option("--name", help="SQL: the name of the view, function or dbt model.  [default: the rule's]")
@click.option("--paper", type=click.Choice(["a4", "letter", "pocket"]), help="Card: the page size.  [default: a4]")
@bind_option
@explain_option
@prefix_option
@templates_option
def command(rule: str, target: str, out: Path | None, templates: Path | None, **options: Any) -> None:
    """Write one artefact of a rule."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name in given.keys() - _OPTIONS[target]:
        raise click.UsageError(f"--{'as' if name == 'form' else name} does not apply to {target}.")
    if target == "card" and out is None and sys.stdout.isatty():
        raise click.UsageError("A card is a PDF. Name its file with -o.")
    loaded = load_rule(rule)
    inputs = [loaded.path, options["bind"]]
    if out and options["form"] == "dbt" and out.suffix != ".sql":
        from rulec.targets.sql import dbt_project

        binding = loaded.binding(given.pop("bind", None))
        program = loaded.lowered(binding, given.pop("explain", False))
        del given["form"]
        for path, text in dbt_project(program, loaded.spec, binding=binding, **given).items():
            files.write(out / path, text, inputs)
            say(out / path)
        return
    artefact = loaded.render(target, templates=templates, **given)
    if out:
        files.write(out, artefact, inputs)
    else:
        click.echo(artefact.encode() if isinstance(artefact, str) else artefact, nl=False)
