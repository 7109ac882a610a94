from pathlib import Path
from typing import Any

import click

from rulec.cli import findings
from rulec.cli.common import bind_option, load_rule, name_for, table_options


@click.command("points")
@click.argument("rule")
@click.option(
    "--method",
    type=click.Choice(["full", "simplified"]),
    default="full",
    show_default=True,
    help="Simplified points are about a third of full ones.",
)
@click.option("--output", metavar="NAME", help="The model, if the rule has several.")
@findings.rule_options
@click.option(
    "--unit",
    help="What one full point is: a coefficient's name, or log odds.  [default: the smallest significant coefficient]",
)
@findings.list_option("--unit-ignores", "FACTORS", "Factors that may not give the unit.")
@click.option("--shift", metavar="FACTOR", help="The factor that brings the lowest score to 0.  [default: the widest]")
@findings.pairs_option(
    "--bands", "NAME=CUTS", "Where to cut a continuous variable, as in age=40,60,80.", findings.items
)
@click.option("--data", metavar="FILE", help="A cohort to recalibrate the risks to.")
@click.option("--outcome", metavar="COLUMN", help="Its outcome.")
@findings.event_option
@findings.weight_options
@bind_option
@table_options
def command(
    rule: str,
    out: Path,
    report: Path | None,
    as_json: bool,
    data: str | None,
    **choices: Any,
) -> None:
    """Turn a logistic rule into a points score."""
    if (data is None) != (choices["outcome"] is None):
        raise click.UsageError("--data and --outcome go together.")
    model = load_rule(rule)
    findings.refuse_clashes([out, report], [model.path, data, choices["bind"]])
    from rulec.fitting import points

    choices["name"] = choices["name"] or name_for(out)
    findings.deliver(points(model, data=data, **choices), out, report, as_json)
