"""`discproj tag` and `discproj count`, which start no Spark."""

import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Option

from discproj_spark.cli.output import new_folder, open_output
from discproj_spark.cli.tag_options import TagOptions, with_tag_options
from discproj_spark.errors import InputError

TagFormat = Literal["jsonl", "csv", "parquet", "conllu", "disrpt", "text", "html", "brat"]
CountFormat = Literal["tsv", "csv", "jsonl", "table"]
Output = Annotated[Path | None, Option(metavar="PATH", help="[default: standard output]")]


@with_tag_options
def tag(
    options: TagOptions,
    format: Annotated[
        TagFormat | None,
        Option(help="[default: by the suffix of --output; text on a terminal; otherwise jsonl]"),
    ] = None,
    output: Output = None,
) -> None:
    """Find the connectives of texts, with their senses and arguments."""
    from discproj_spark.formats.annotated import brat, conllu_writer, page, writers

    name = format or _format(output, TagFormat, "text", "jsonl")
    if name == "parquet" and not output and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal. Name a file with --output.")
    several = len(options.names) > 1
    texts = options.tagged_texts(as_conllu=name in ("conllu", "disrpt"))
    if name == "brat":
        with new_folder(output) as folder:
            brat.write_brat(texts, folder, options.names)
        return
    with open_output(output, options.names, for_eyes=name == "text") as file:
        match name:
            case "jsonl":
                file.writelines(writers.json_lines(texts))
            case "csv":
                file.writelines(writers.csv_lines(texts, options.keys))
            case "parquet":
                writers.write_parquet(texts, options.keys, file.buffer)
            case "html":
                file.writelines(page.page(texts))
            case "text":
                colour = file.isatty() and not os.environ.get("NO_COLOR")
                file.writelines(writers.highlighted(texts, colour=colour, headings=several))
            case _:
                file.writelines(conllu_writer.conllu(texts, name == "disrpt", several))


@with_tag_options
def count(
    options: TagOptions,
    by: Annotated[
        Literal["sense1", "sense2", "sense", "connective"],
        Option(help="The sense at level 1, at level 2 or in full, or the word."),
    ] = "sense1",
    format: Annotated[
        CountFormat | None,
        Option(help="[default: by the suffix of --output; table on a terminal; otherwise tsv]"),
    ] = None,
    output: Output = None,
) -> None:
    """Count each text's words, and its connectives by sense or by word."""
    from discproj_spark.formats.annotated.writers import count_lines
    from discproj_spark.tagging.counts import CountRow, count_columns, count_text

    def counted() -> Iterator[tuple[tuple[object, ...], list[CountRow]]]:
        for text in options.tagged_texts():
            words, rows = count_text((each.block for each in text.passages), text.headword, by)
            yield (text.name, *text.row.values(), words), rows

    options.no_arguments = True
    name = format or _format(output, CountFormat, "table", "tsv")
    columns = (*options.keys, *count_columns(by))
    with open_output(output, options.names, for_eyes=name == "table") as file:
        if name != "table":
            file.writelines(count_lines(counted(), columns, name))
            return
        from discproj_spark.analysis.display import write_rows
        from discproj_spark.analysis.run import Result

        with redirect_stdout(file):
            write_rows(Result(columns, (a + b for a, rows in counted() for b in rows)), name)


def _format(output: Path | None, formats: object, for_terminal: str, for_pipe: str) -> str:
    """The one of a `Literal`'s formats that the suffix of `output` names."""
    if not output:
        return for_terminal if sys.stdout.isatty() else for_pipe
    if (name := output.suffix[1:].lower()) not in get_args(formats):
        raise InputError(f"{output} names no format. End it in .jsonl or .csv, or give --format.")
    return name
