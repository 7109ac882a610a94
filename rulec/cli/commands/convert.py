from pathlib import Path
from typing import Any

import click

from rulec import files
from rulec.cli.common import FILE, load_rule, name_for, out_option, say, table_options


@click.command("convert")
@click.argument("model", type=FILE)
@out_option(FILE, "The spec to write, instead of standard output.")
@click.option("--data", type=FILE, help="The training data: it gives types and usual ranges, and each row is checked.")
@click.option("--name", help="The rule's name.  [default: the previous rule's, or else the file's]")
@click.option("--previous", metavar="RULE", help="An earlier spec to take labels, units and text from.")
@click.option(
    "--continuous",
    metavar="COLUMN",
    multiple=True,
    help="A column that may have fractions, although the data has only whole numbers there.",
)
@click.option("--trust", is_flag=True, help="Open a pickle or joblib file, which runs any code that is in it.")
@click.option(
    "--link",
    type=click.Choice(["logit", "log", "identity"]),
    help="Coefficient table: the model's link.  [default: logit]",
)
@click.option(
    "--estimates",
    type=click.Choice(["coefficients", "ratios"]),
    help="Coefficient table: what its numbers are, where its headers leave that in doubt.",
)
@table_options
def command(
    model: Path,
    out: Path | None,
    data: Path | None,
    name: str | None,
    previous: str | None,
    **options: Any,
) -> None:
    """Turn a fitted model into a spec that gives the same answers.

    MODEL is a .skops file, an XGBoost or LightGBM model file, a pickle, or a table of coefficients.
    """
    from rulec.converters import convert

    earlier = load_rule(previous) if previous else None
    if out:
        files.refuse_overwriting(out, [model, data, earlier.path if earlier else None])
    name = name or (earlier.name if earlier else name_for(out or model))
    rule = convert(model, data, name, previous=earlier, **options)
    if out:
        rule.save(out)
    else:
        click.echo(rule.to_yaml().encode(), nl=False)
    say(f"{rule.name} gives the same answers as {rule.spec.about.checked_against}.")
    if earlier and earlier.spec.eligible:
        say(f"The previous rule's 'eligible' is not carried over. If it still holds, add: {earlier.spec.eligible}")
