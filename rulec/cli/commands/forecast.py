from pathlib import Path

import click

from rulec.cli.common import FILE, FOLDER, out_option, say


@click.command("forecast")
@click.argument("study", type=FILE)
@out_option(FOLDER, "The folder that gets a subfolder for each week.", required=True)
@click.option("--model", help="One of the study's trees. By default its 'model', or the one with most features.")
@click.option("--week", help="Forecast as of this earlier week, instead of the data's last.")
@click.option("--exchange-rate", type=float, help="What a false alert costs, in true ones. It sets the threshold.")
def command(study: Path, out: Path, model: str | None, week: str | None, exchange_rate: float | None) -> None:
    """Write this week's tree, card and forecasts, and say what changed.

    STUDY is the file that `rulec backtest` takes.
    """
    from rulec.forecasting import forecast

    result = forecast(study, out, model=model, week=week, exchange_rate=exchange_rate)
    click.echo(result, nl=False)
    for note in result.notes:
        say(note)
    say(f"Wrote the spec, card, calculator and forecasts in {result.folder}.")
