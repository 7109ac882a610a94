import json
from pathlib import Path

import click

from rulec import files
from rulec.cli.common import FILE, out_option


@click.command("schema")
@out_option(FILE, "The file to write, instead of standard output.")
def command(out: Path | None) -> None:
    """Print the JSON Schema of a spec, for completion in editors."""
    from rulec.authoring import schema

    text = json.dumps(schema(), indent=2) + "\n"
    if out:
        files.write(out, text)
    else:
        click.echo(text, nl=False)
