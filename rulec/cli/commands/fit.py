from pathlib import Path
from typing import Any

import click

from rulec.cli import findings
from rulec.cli.common import FILE, name_for, table_options, together
from rulec.cli.findings import items, list_option, pairs_option

_shared = together(
    click.argument("data"),
    click.option("--outcome", metavar="COLUMN", help="What to foretell. Needed unless the plan names it."),
    findings.event_option,
    findings.rule_options,
    list_option("--use", "COLUMNS", "The only columns to use.  [default: all]"),
    list_option("--exclude", "COLUMNS", "Columns not to use."),
    list_option("--categorical", "COLUMNS", "Columns whose numbers are codes."),
    pairs_option("--default", "COLUMN=VALUE", "What a blank counts as, in the fit and in the rule."),
    findings.weight_options,
    click.option("--folds", type=int, help="Folds of cross-validation, or 0.  [default: 10 for logistic, else 5]"),
    click.option("--plan", type=FILE, help="A file of choices. Options override it."),
    click.option("--save-plan", type=FILE, help="Write the choices to a file, so that the fit can be repeated."),
    table_options,
)


@click.group("fit")
def command() -> None:
    """Fit a rule to a cohort.

    DATA is a CSV, Excel or Parquet file with a row for each person, or - for standard input.
    """


@command.command()
@_shared
@pairs_option(
    "--bands", "COLUMN[=CUTS]", "Cut a measurement into bands, as in age=40,60. Alone: near its quintiles.", items, []
)
@pairs_option("--reference", "COLUMN=VALUE", "The reference level, or a value in the reference band.")
@pairs_option(
    "--merge",
    "COLUMN=LEVELS",
    "Levels to treat as one, as in stage=III,IV or stage=I,II;III,IV.",
    lambda text: [items(group) for group in text.split(";")],
)
@click.option(
    "--blanks",
    type=click.Choice(["auto", "level", "impute", "drop"]),
    help="Their own level, imputed from neighbours, or their rows dropped.  [default: a level, unless too few]",
)
@pairs_option("--blanks-in", "COLUMN=HOW", "The same for one column.")
@click.option("--neighbours", type=int, help="How many rows to impute from.  [default: 5]")
def logistic(**options: Any) -> None:
    """Logistic regression, with odds ratios."""
    _run("logistic", **options)


@command.command()
@_shared
@list_option("--depths", "DEPTHS", "The depths to choose from.  [default: 1,2,3,4,5]")
@click.option("--min-leaf", type=int, help="The fewest rows in a leaf.  [default: 20]")
def tree(**options: Any) -> None:
    """A decision tree, with its depth chosen by cross-validation."""
    _run("tree", **options)


@command.command()
@_shared
@click.option("--conditions", type=int, metavar="K", help="The most conditions that may score.  [default: 5]")
@click.option("--max-points", type=int, help="The most points for one condition.  [default: 5]")
@click.option("--ridge", type=float, help="The penalty on large effects.  [default: 1]")
@list_option("--force", "COLUMNS", "Variables that must score.")
@list_option("--increasing", "COLUMNS", "Variables whose points may only rise with their value.")
@list_option("--decreasing", "COLUMNS", "Variables whose points may only fall.")
@pairs_option("--bands", "COLUMN=CUTS", "The only cuts to try, as in age=40,60,80.", items)
def points(**options: Any) -> None:
    """A points score of a few conditions, found by search."""
    _run("points", **options)


def _run(
    method: str,
    data: str,
    out: Path,
    report: Path | None,
    as_json: bool,
    plan: Path | None,
    save_plan: Path | None,
    **choices: Any,
) -> None:
    if plan is None and choices["outcome"] is None:
        raise click.UsageError("Missing option '--outcome'.")
    findings.refuse_clashes([out, report, save_plan], [data, plan])
    from rulec import fitting
    from rulec.fitting.plan import PLANS, make_plan

    chosen = make_plan(PLANS[method], plan, choices)
    chosen = chosen.model_copy(update={"name": chosen.name or name_for(out)})
    rule = getattr(fitting, f"fit_{method}")(data, **dict(chosen))
    if save_plan:
        chosen.save(save_plan)
    findings.deliver(rule, out, report, as_json)
