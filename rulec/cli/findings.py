"""Options and output that the commands for fitting and evaluating share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulec import files
from rulec.cli.common import FILE, Decorator, out_option, say, together
from rulec.spec.faults import RulecError

if TYPE_CHECKING:
    from rulec.evaluation.document import Findings
    from rulec.fitting.findings import FittedRule

_REPORT = "Also write a one-file HTML report, or JSON if it ends in .json."


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def list_option(name: str, metavar: str, help: str, kind: Any = click.STRING) -> Decorator:
    """Takes several values, with commas between them or by being repeated. It is None if not given."""

    def read(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[Any] | None:
        return [kind.convert(item, option, context) for text in given for item in items(text)] or None

    return click.option(name, metavar=metavar, multiple=True, callback=read, help=help)


def pairs_option(name: str, metavar: str, help: str, value: Callable[[str], Any] = str, bare: Any = None) -> Decorator:
    """Takes NAME=VALUE, once for each name. `bare` is what a name alone stands for, if that is allowed."""

    def read(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any] | None:
        pairs = [text.partition("=") for text in given]
        if bare is None and not all(equals for _, equals, _ in pairs):
            raise click.BadParameter(f"Write it as {metavar}.")
        if len({key for key, _, _ in pairs}) < len(pairs):
            raise click.BadParameter("Give it only once for each name.")
        return {key.strip(): value(text.strip()) if equals else bare for key, equals, text in pairs} or None

    return click.option(name, metavar=metavar, multiple=True, callback=read, help=help)


event_option = click.option(
    "--event", metavar="VALUE", help="The outcome's value that is the event.  [default: 1, yes or true]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")
report_option = out_option(FILE, _REPORT)
weight_options = together(
    click.option("--weights", metavar="COLUMN", help="Sampling weights."),
    click.option("--counts", metavar="COLUMN", help="How many people each row stands for."),
)
rule_options = together(
    out_option(FILE, "The spec to write.", required=True, metavar="RULE"),
    click.option("--name", help="The rule's name.  [default: the file's]"),
    click.option("--title", help="The rule's title."),
    click.option("--test-size", type=float, metavar="F", help="The share of rows to hold out.  [default: 0]"),
    click.option("--seed", type=int, help="The seed of everything random.  [default: 0]"),
    click.option("--report", type=FILE, help=_REPORT),
    json_option,
)


def refuse_clashes(outputs: Iterable[Path | None], inputs: list[str | Path | None]) -> None:
    """Before any long work."""
    paths = list(filter(None, outputs))
    for path in paths:
        files.refuse_overwriting(path, inputs)
        if sum(path.resolve() == other.resolve() for other in paths) > 1:
            raise RulecError(f"{path} is named for two outputs. Give each its own file.")


def show(findings: "Findings", report: Path | None, as_json: bool) -> None:
    if report:
        findings.save(report)
    click.echo(findings.to_json() if as_json else str(findings))
    if report:
        say(f"Wrote {report}")


def deliver(rule: "FittedRule", out: Path, report: Path | None, as_json: bool) -> None:
    rule.save(out)
    show(rule.fit, report, as_json)
    say(f"Wrote {out}")
