"""The command behind scripts/listings."""

import click

from .listings import SOURCES, listing_of, listing_path
from .toolchain import ToolchainError


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([source.stem for source in SOURCES]))
def main(names: tuple[str, ...]) -> None:
    """Write the listings with these NAMES, or all of them."""
    for source in SOURCES:
        if names and source.stem not in names:
            continue
        try:
            text = listing_of(source)
        except ToolchainError as error:
            raise click.ClickException(str(error)) from None
        listing_path(source).write_text(text, "utf-8", newline="\n")
        click.echo(f"Wrote {listing_path(source).name}")


main(prog_name="scripts/listings")
