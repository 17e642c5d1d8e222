"""The commands that put questions to a finished run. None of them starts Spark or a parser."""

import io
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from discproj_spark.analysis.checked import Checked
    from discproj_spark.analysis.run import Run

_SCREEN_EXAMPLES = 20
_SCREEN_TRANSLATIONS = 10
_UNCORRECTED = (
    "Each range runs from none to all of the unresolved connectives, with its 95% interval. To "
    "narrow it, and to allow for the run's errors, check a `discproj sample` and give it as "
    "--checked."
)
_CORRECTED = "Corrected by the verdicts, with the stratified difference estimator."

log = logging.getLogger(__name__)

QueryFormat = Literal["table", "tsv", "csv", "jsonl"]
Heuristic = Literal["grow-diag-final", "intersection", "posterior"]
Folder = Annotated[str, Argument(metavar="RUN", help="A finished run's folder.")]
Words = Annotated[
    list[str], Argument(metavar="CONNECTIVE", help="Of either language, such as zwar ... aber.")
]
Lang = Annotated[str | None, Option(help="Its language, if both have the word.  [default: en]")]
Layout = Annotated[QueryFormat | None, Option(help="[default: table on a terminal, otherwise tsv]")]
By = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Split by corpus, connective, sense, sense1, sense2, position, status, document, "
        "speaker, original_language or a key of the metadata. May be repeated.",
    ),
]
Further = Annotated[
    list[str] | None, Option("--with", metavar="RUN", help="A further run. May be repeated.")
]
Samples = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Correct by the verdicts in this sample. One for each run."),
]
Sense = Annotated[str, Option(help="Only this sense, such as Concession.")]
Without = Annotated[
    list[str] | None,
    Option(metavar="CONNECTIVE", help="Leave it out. Repeat it for its translation: and, et."),
]
Direction = Annotated[
    str | None,
    Option(help='Such as "from English", or all.  [default: from and into English, if known]'),
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Also save a plot: .pdf, .svg or .png.")]


def examples(
    folder: Folder,
    connective: Words,
    lang: Lang = None,
    counterpart: Annotated[
        str | None, Option(help="Only this translation, as `translations` prints it.")
    ] = None,
    sense: Sense = "",
    status: Annotated[str | None, Option(help="Such as linked, dropped or unresolved.")] = None,
    limit: Annotated[
        int | None, Option(min=0, help="0 is all.  [default: 20 as a table, otherwise all]")
    ] = None,
    format: Layout = None,
) -> None:
    """Show the sentence pairs behind a connective."""
    from discproj_spark.analysis import concordance, display, lookup

    run, format = _open(folder), _settle(format)
    word = lookup.look_up(run, " ".join(connective), lang)
    if limit is None and format == "table":
        limit = _SCREEN_EXAMPLES
    found = concordance.concordance(run, word, limit, counterpart, status, sense)
    display.write_examples(found.examples, run.lang, format)
    if limit and limit < found.total:
        log.info("%d of %s examples. For all, add --limit 0.", limit, f"{found.total:,}")
    elif not found.total:
        log.info("No pair has %r as such a connective.", word.spelling)


def translations(
    folder: Folder,
    connective: Words,
    by: By = None,
    lang: Lang = None,
    top: Annotated[
        int | None, Option(min=0, help="Pool the rest.  [default: 10 as a table, otherwise none]")
    ] = None,
    further: Further = None,
    checked: Samples = None,
    plot: Plot = None,
    format: Layout = None,
) -> None:
    """Count how a connective is translated, with shares and 95% intervals."""
    from discproj_spark.analysis import display, lookup, plots, translations

    format = _settle(format)
    if top is None and format == "table":
        top = _SCREEN_TRANSLATIONS
    shares, notes = [], []
    for name, run, verdicts in _runs(folder, further, checked):
        word = lookup.look_up(run, " ".join(connective), lang)
        found = translations.translations(run, word, by or [], top, verdicts)
        shares += [s._replace(group=(name, *s.group)) for s in found] if further else found
        if not found:
            notes.append(f"The tagger takes no occurrence of {word.spelling!r} for a connective.")
        if note := translations.not_counted(run, word):
            notes.append(f"Not counted{f' in {name}' if further else ''}: {note}.")
    if plot:
        plots.save(plots.plot_translations(shares, word.spelling), plot)
    display.write_shares(shares, ["run", *(by or [])] if further else by or [], format)
    for note in [*notes, _CORRECTED] if checked else notes:
        log.info("%s", note)


def shifts(
    folder: Folder,
    by: By = None,
    against: Annotated[
        str | None,
        Option(
            metavar="VALUE", help="Compare with this value of the last --by, or this direction."
        ),
    ] = None,
    without: Without = None,
    direction: Direction = None,
    further: Further = None,
    checked: Samples = None,
    plot: Plot = None,
    format: Layout = None,
) -> None:
    """Count the connectives that are added and dropped, with 95% intervals."""
    from discproj_spark.analysis import display, occurrences, plots, shifts

    runs, format, by = _runs(folder, further, checked), _settle(format), by or []
    forms = occurrences.left_out([run for _, run, _ in runs], without or [])
    if direction is None and (against or checked or format != "table"):
        direction = "all"
    rows: list[shifts.Shift] = []
    for name, run, verdicts in runs:
        scope = occurrences.Scope(None, occurrences.directions(run, direction), without=forms)
        found = shifts.shifts(run, by, verdicts, against, scope)
        if not by and not against and (plot or format == "table"):
            found += shifts.shifts(run, ["sense1"], verdicts, None, scope)
        found = [s._replace(group=(name, *s.group)) for s in found] if further else found
        if format == "table":
            display.print_shifts(found)
        rows += found
    if plot:
        plots.save(plots.plot_shifts(rows), plot)
    if format != "table":
        display.write_shifts(rows, ["run", *by] if further else by, format)
    if all(each.direction == "unknown" for each in rows):
        log.info(
            "No pair names its original language, so nothing counts as added or dropped. "
            "Give the corpus a column or a setting `original_language`."
        )
    log.info("%s", _CORRECTED if checked else _UNCORRECTED)


def sample(
    folder: Folder,
    connective: Annotated[
        list[str] | None, Argument(metavar="[CONNECTIVE]", help="Only this one.  [default: all]")
    ] = None,
    rows: Annotated[int, Option("-n", "--rows", min=1, help="How many.")] = 300,
    margin: Annotated[
        float | None,
        Option(metavar="POINTS", min=0.01, help="In place of -n: as many as this precision needs."),
    ] = None,
    lang: Lang = None,
    sense: Sense = "",
    without: Without = None,
    direction: Direction = None,
    seed: Annotated[int, Option(help="Another seed draws another sample.")] = 0,
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="A new .csv, .tsv or .xlsx file.  [default: print]"),
    ] = None,
) -> None:
    """Draw a stratified random sample of connectives, as CSV to check in a spreadsheet."""
    from discproj_spark.analysis import lookup, occurrences, sampling

    run = _open(folder)
    word = lookup.look_up(run, " ".join(connective), lang) if connective else None
    ways = occurrences.directions(run, direction) if direction or not word else ()
    scope = occurrences.Scope(word, ways, sense, occurrences.left_out([run], without or []))
    _settle("csv")
    sampling.save(sampling.sample(run, scope, rows, seed, margin), output)
    log.info(
        "In `verdict`, write `right` if the row's status holds. Otherwise write `kept` (the other "
        "side has words for the connective), `alone` (it has none) or `no connective`. "
        "Then give the file to `shifts` or `translations` as --checked."
    )


def sql(
    folder: Folder,
    query: Annotated[str, Argument(help="In DuckDB's SQL. SHOW TABLES lists the tables.")],
    further: Further = None,
    format: Layout = None,
) -> None:
    """Query a run's published tables. With further runs, each has them as in de.pairs."""
    from discproj_spark.analysis.display import write_rows

    run = _open(folder)
    for name, each, _ in _runs(folder, further, None) if further else ():
        run.attach(each.folder, name)
    with run.ask(query) as result:
        write_rows(result, _settle(format))


def links(
    folder: Folder,
    corpus: Annotated[str | None, Option(help="Its name, if the run has several.")] = None,
    heuristic: Annotated[
        Heuristic | None, Option(help="[default: grow-diag-final; with --gold, each]")
    ] = None,
    threshold: Annotated[
        float, Option(min=0.02, max=1, help="For posterior: the probability to exceed.")
    ] = 0.05,
    own_tokens: Annotated[
        bool, Option("--own-tokens", help="Count the run's tokens, not the file's spaces.")
    ] = False,
    gold: Annotated[Path | None, Option(help="Print the error rate on these links.")] = None,
    first: Annotated[int, Option(min=0, max=1, help="The gold's first index.")] = 0,
    swap: Annotated[bool, Option("--swap", help="The gold has the English index second.")] = False,
) -> None:
    """Print word links in Pharaoh format, English first and from 0, or score them."""
    from discproj_spark.analysis import alignments, display

    if not gold and (first or swap):
        raise InputError("--first and --swap describe the gold. Name it with --gold.")
    found = alignments.WordLinks(_open(folder), corpus, threshold, own_tokens)
    if gold:
        display.write_rows(found.error_rates(heuristic, gold, first, swap), _settle(None))
    else:
        sys.stdout.writelines(found.as_pharaoh(heuristic or "grow-diag-final"))


def _open(folder: str) -> "Run":
    from discproj_spark.analysis.run import Run

    return Run(folder)


def _runs(
    folder: str, further: list[str] | None, files: list[Path] | None
) -> list[tuple[str, "Run", "Checked | None"]]:
    """Each run with its name, which is `de` or else `de1` and `de2`, and its checked sample."""
    from discproj_spark.analysis.checked import read_checked

    runs = list(map(_open, [folder, *(further or [])]))
    if files and len(files) != len(runs):
        raise InputError("Give --checked once for each run, in the order of the runs.")
    found, langs = [], [run.lang for run in runs]
    for n, run in enumerate(runs):
        number = langs[: n + 1].count(run.lang) if langs.count(run.lang) > 1 else ""
        found.append((f"{run.lang}{number}", run, read_checked(run, files[n]) if files else None))
    return found


def _settle(format: QueryFormat | None) -> QueryFormat:
    """The format to print in. Those that programs read are UTF-8 whatever the locale."""
    format = format or ("table" if sys.stdout.isatty() else "tsv")
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if format == "table" else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    return format


COMMANDS = [examples, translations, shifts, sample, sql, links]
