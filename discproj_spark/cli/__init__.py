"""The `discproj` command. Commands import what they need when called, to keep `--help` quick."""

import logging
import os
import sys
from typing import Annotated, Any

import typer

from discproj_spark.cli import evaluate, queries, runs, tag, train
from discproj_spark.errors import DiscprojError

app = typer.Typer(
    help="A connective lexicon and tagger for any language, from an English parallel corpus.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: list[Any] = [runs.run, tag.tag, tag.count, evaluate.evaluate, train.train]
for command in _COMMANDS + queries.COMMANDS:
    app.command()(command)


@app.callback(invoke_without_command=True)
def _options(
    show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if show_version:
        from importlib.metadata import version

        print(f"discproj {version('discproj-spark')}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    """Run a command. What the user can put right is one message, with no traceback."""
    logger = logging.getLogger("discproj_spark")
    # This handler looks up `sys.stderr` for each message, and a status line replaces that at times.
    assert logging.lastResort
    logging.lastResort.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [logging.lastResort], False
    logger.setLevel(logging.INFO)
    # The matrices are small, so threads only get in each other's way.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    logging.getLogger().addHandler(logging.NullHandler())  # Py4J logs each interruption in full.
    try:
        app(arguments, prog_name="discproj")
    except DiscprojError as error:
        print(f"discproj: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"discproj: {place}{error.strerror or error}.")
