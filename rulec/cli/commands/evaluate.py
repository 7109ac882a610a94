from pathlib import Path
from typing import Any

import click

from rulec.cli import findings
from rulec.cli.common import bind_option, load_rule, table_options


@click.command("evaluate")
@click.argument("rule")
@click.argument("data")
@click.option("--outcome", metavar="COLUMN", required=True, help="What the rule foretells.")
@findings.event_option
@click.option("--output", metavar="NAME", help="The output to evaluate.  [default: its score or risk]")
@findings.list_option("--by", "COLUMNS", "Columns to make subgroups of.")
@findings.list_option("--sensitivity", "SHARES", "Find the threshold for each.  [default: 0.5,0.8,0.9]", click.FLOAT)
@click.option("--supply", type=int, multiple=True, metavar="N", help="Find the threshold that at most N people reach.")
@click.option("--held-out", is_flag=True, help="Use only the rows of DATA that the rule's fit held out.")
@findings.weight_options
@findings.report_option
@findings.json_option
@bind_option
@table_options
def command(rule: str, data: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Measure a rule against a cohort's outcome."""
    loaded = load_rule(rule)
    findings.refuse_clashes([out], [loaded.path, data, options["bind"]])
    from rulec.evaluation import evaluate

    given = {name: value for name, value in options.items() if value is not None}
    findings.show(evaluate(loaded, data, **given), out, as_json)
