import json
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulec.cli.common import FILE, bind_option, explain_option, load_rule, out_option, prefix_option, say, table_options
from rulec.progress import bar

if TYPE_CHECKING:
    from rulec.rule import Rule


@click.command("score")
@click.argument("rule")
@click.argument("file", required=False, type=click.Path(allow_dash=True))
@out_option(FILE, "A .csv, .tsv, .csv.gz, .parquet or .xlsx file, not standard output.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Score one case instead of a file.")
@click.option("--json", "as_json", is_flag=True, help="With --set: print JSON.")
@bind_option
@explain_option
@prefix_option
@click.option("--strict", is_flag=True, help="Exit with status 1 if any row has no result.")
@table_options
def command(
    rule: str, file: str | None, settings: tuple[str, ...], as_json: bool, strict: bool, **options: Any
) -> None:
    """Score each row of FILE, or one case given with --set.

    FILE is CSV or TSV (also gzipped), Parquet or an Excel workbook, or - for standard input. Its own columns come back
    as they were, followed by the rule's outputs and a status that says why any of them is empty.
    """
    if (file is None) == (not settings):
        raise click.UsageError("Give either a FILE (- for standard input), or values with --set NAME=VALUE.")
    if file is not None:
        if as_json:
            raise click.UsageError("--json goes with --set. A file's results are a table.")
        try:
            complete = _score_file(load_rule(rule), file, **options)
        except BrokenPipeError:
            raise SystemExit(1 if strict else 0) from None  # Rows that were never scored cannot pass.
    else:
        for name in ("out", "sheet"):
            if options.pop(name) is not None:
                raise click.UsageError(f"--{name} goes with a FILE, not with --set.")
        complete = _score_one(load_rule(rule), settings, as_json, **options)
    if strict and not complete:
        say("Failed, since --strict needs a result for every row.")
        raise SystemExit(1)


def _score_one(rule: "Rule", settings: tuple[str, ...], as_json: bool, prefix: str | None, **options: Any) -> bool:
    from rulec.tables.one_row import score_typed

    for setting in settings:
        if "=" not in setting:
            raise click.UsageError(f"--set takes NAME=VALUE, as in --set age=72, not '{setting}'.")
    results, reasons = score_typed(rule, [setting.partition("=")[::2] for setting in settings], **options)
    named = {(prefix or "") + name: value for name, value in results.items()}
    click.echo(json.dumps(named) if as_json else "\n".join(_line(name, value) for name, value in named.items()))
    for reason in reasons:
        say(reason)
    return bool(results["status"] == "ok")


def _line(name: str, value: object) -> str:
    return f"{name}:" if value is None else f"{name}: {value if isinstance(value, str) else json.dumps(value)}"


def _score_file(rule: "Rule", file: str, out: Path | None, **options: Any) -> bool:
    from rulec.tables.scoring import score_file

    # Unlike the default, this runs the code that removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with bar("Scoring", wanted=out is not None or not sys.stdout.isatty()) as progress:
        summary = score_file(rule, file, out, progress=progress, **options)
    if summary.prefix and options["prefix"] is None:
        say(f"The results start with '{summary.prefix}', since the data already has a column with one of their names.")
    say(summary)
    return not summary.without_result
