import click

from rulec.cli.common import say
from rulec.resources import STARTERS


@click.command("new")
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(STARTERS),
    default="points",
    show_default=True,
    help="The kind of rule.",
)
def command(name: str, kind: str) -> None:
    """Write a commented starter to NAME.yaml."""
    from rulec.authoring import new

    say(f"Wrote {new(name, kind)}")
