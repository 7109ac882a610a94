from pathlib import Path

import click

from rulec.cli.common import FOLDER, bind_option, out_option, say, templates_option
from rulec.words import counted


@click.command("build")
@click.argument("rules", metavar="[RULE]...", nargs=-1)
@out_option(FOLDER, "The folder to write.", default="build", show_default=True)
@click.option("--dialect", "dialects", multiple=True, help="Write SQL for this engine. Repeat it.  [default: all]")
@bind_option
@templates_option
def command(
    rules: tuple[str, ...], out: Path, dialects: tuple[str, ...], bind: Path | None, templates: Path | None
) -> None:
    """Write the cards, calculators and scorers of rules, as a static site.

    With no RULE, it builds ./rules if that exists, or else the library.
    """
    from rulec.publishing.site import build

    built = build(rules or None, out, dialects=dialects, bind=bind, templates=templates)
    for warning in (warning for rule in built for warning in rule.warnings):
        say(warning)
    say(f"Built {counted(len(built), 'rule')}. Open {out / 'index.html'}.")
