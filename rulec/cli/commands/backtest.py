from pathlib import Path

import click

from rulec.cli.common import FILE, FOLDER, out_option, say


@click.command("backtest")
@click.argument("study", type=FILE)
@out_option(FOLDER, "The folder for the report, tables and weekly specs.", required=True)
def command(study: Path, out: Path) -> None:
    """Refit trees in each past week, and report how well they forecast.

    STUDY is a YAML file that names a table of areas by weeks, an outcome and the models to compare. Run it again to
    resume: only the trees whose data or settings changed are fitted anew.
    """
    from rulec.forecasting import backtest

    result = backtest(study, out, progress=say)
    click.echo(result)
    for note in result.notes:
        say(note)
    say(f"Trees fitted: {result.fitted:,}. Reused: {result.reused:,}. The report is {out / 'report.html'}.")
