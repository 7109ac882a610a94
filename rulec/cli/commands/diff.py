from pathlib import Path
from typing import Any

import click

from rulec.cli import findings
from rulec.cli.common import FILE, bind_option, load_rule, say, table_options


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("--data", metavar="FILE", help="Rows to score with both, to see who changes band.")
@findings.list_option("--output", "NAME[,NAME]", "The output to compare, or the old and the new one.")
@findings.list_option(
    "--cuts", "CUTS", "The bands of a number, as in 0.05,0.2.  [default: near centiles 50, 80 and 95]", click.FLOAT
)
@click.option("--outcome", metavar="COLUMN", help="Also compare performance.")
@findings.event_option
@click.option("--moved", type=FILE, help="Write the rows that change band to this table.")
@findings.report_option
@findings.json_option
@bind_option
@table_options
def command(
    old: str,
    new: str,
    data: str | None,
    moved: Path | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Say what changed between two rules, and for whom."""
    if moved and not data:
        raise click.UsageError("--moved needs --data.")
    before, after = load_rule(old), load_rule(new)
    findings.refuse_clashes([out, moved], [before.path, after.path, data, options["bind"]])
    from rulec.evaluation import diff
    from rulec.tables.writing import write_table

    difference = diff(before, after, data, **{name: value for name, value in options.items() if value is not None})
    findings.show(difference, out, as_json)
    if moved:
        write_table(difference.moved(), moved)
        say(f"Wrote {moved}")
