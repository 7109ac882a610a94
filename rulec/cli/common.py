"""Options and messages that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rulec.rule import Rule

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

Decorator = Callable[[Any], Any]


def together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def out_option(kind: click.Path, help: str, **settings: Any) -> Decorator:
    return click.option("-o", "--out", type=kind, help=help, **settings)


table_options = together(
    click.option("--sheet", help="The sheet of a workbook.  [default: the one that has the columns]"),
    click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1.234 or 1,234 leaves it in doubt."
    ),
)
bind_option = click.option("--bind", type=FILE, help="A file of your own table, column names, codes and units.")
explain_option = click.option("--explain", is_flag=True, help="Add each term's points and the leaf reached.")
prefix_option = click.option("--prefix", help="Put this before the name of each result.")
templates_option = click.option(
    "--templates",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of templates to use in place of rulec's own.",
)


def say(message: object) -> None:
    """Progress and messages go to standard error, and leave standard output to results."""
    click.echo(str(message), err=True)


def load_rule(name: str) -> "Rule":
    from rulec.library import load

    rule = load(name)
    for warning in rule.warnings:
        say(warning)
    return rule


def name_for(path: Path) -> str:
    from rulec.spec.names import Namer

    return Namer().fresh(path.stem)
