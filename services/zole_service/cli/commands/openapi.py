"""`zole openapi`"""

from pathlib import Path

import click

from zole_service.app import FEATURES
from zole_service.http.openapi.document import openapi_yaml

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("openapi")
@click.option("--output", type=_FILE, help="Write it to this file.")
@click.option("--check", type=_FILE, help="Fail unless this file holds it.")
def command(output: Path | None, check: Path | None) -> None:
    """Print the API's OpenAPI document."""
    text = openapi_yaml(FEATURES)
    if check is not None:
        if not check.is_file() or check.read_text(encoding="utf-8") != text:
            raise click.ClickException(f"{check} is stale. Run `make openapi`.")
    elif output is not None:
        output.write_text(text, encoding="utf-8")
    else:
        click.echo(text, nl=False)
