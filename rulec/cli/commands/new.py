import click

from rulec.cli.common import say
from rulec.resources import STARTERS


@click.command("new")
@click.argument("name")
@click.option("--kind", type=click.Choice(STARTERS), help="The kind of rule to start.  [default: points]")
@click.option("--copy", metavar="RULE", help="Copy this rule instead, such as one from the library.")
@click.option("--binding-for", metavar="RULE", help="Start a file for --bind instead, which lists this rule's inputs.")
def command(name: str, kind: str | None, copy: str | None, binding_for: str | None) -> None:
    """Start a rule, or a binding to your own columns, in NAME.yaml."""
    from rulec.authoring import new

    say(f"Wrote {new(name, kind, copy=copy, binding_for=binding_for)}")
