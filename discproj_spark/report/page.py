"""Gathering the sections' data and filling the templates, which escape every value."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from discproj_spark.analysis.run import Row, Run
from discproj_spark.files.location import Location
from discproj_spark.formats.lexicons.cells import COLUMNS
from discproj_spark.lexicon.reasons import REASONS
from discproj_spark.report import lexicon, plots, scores, translations
from discproj_spark.schemas import Record
from discproj_spark.text.entry import CLASSES, Entry
from discproj_spark.text.languages import language_name
from discproj_spark.text.senses import SENSES

_MEMORY = "1GB"


def render_report(
    run: Location, description: dict[str, Any], suggestions: Iterable[Record] = ()
) -> str:
    """The page for a run whose tables are published.

    `description` is what `run.json` holds, and `suggestions` are the rows of that table.
    """
    tables, settings = Run(run, _MEMORY), description["settings"]
    tables.description = description  # `run.json` is written after the report.
    lang, systems = settings["lang"], scores.systems(tables)
    english, target = (translations.usages(tables, side) for side in ("source", "target"))
    entries = list(map(Entry.from_row, tables.rows("FROM lexicon ORDER BY aligned DESC, form")))
    rows = [*entries, *map(Entry.from_row, suggestions)]
    data = lexicon.listing(tables, lang, rows, list(english)) | {
        "lang": lang,
        "language": language_name(lang),
        "usages": [
            (f"{side} {form}", vars(usage))
            for side, usages in [("source", english), ("target", target)]
            for form, usage in usages.items()
        ],
        "ownColumnsFrom": len(COLUMNS),
        "classes": list(CLASSES),
        "senses": SENSES,
        "rules": REASONS,
    }
    page = _environment().get_template("report.html")
    return page.render(
        description,
        language=data["language"],
        corpora=_corpora(tables),
        left_out=_left_out(tables),
        repeats=_repeats(tables),
        data=data,
        entries=entries,
        rules=lexicon.rules(tables),
        systems=systems,
        recommended=scores.recommended(systems),
        dice=plots.dice_plot(tables, settings["induction"]["paper"]),
        matrix=translations.matrix(list(english.values())),
        outcomes=translations.outcomes(tables),
        alone=[translations.alone(tables, side) for side in ("source", "target")],
        is_matched=tables.is_matched,
        flat_settings=_flattened(settings),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
        "tenths": "{:.1f}".format,
        "duration": _duration,
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _corpora(run: Run) -> list[Row]:
    return run.rows("SELECT corpus, count(*) AS pairs FROM pairs GROUP BY corpus ORDER BY corpus")


def _repeats(run: Run) -> int:
    """The pairs that have the same two texts as an earlier one. Hashes keep the memory small."""
    query = "SELECT count(*) - count(DISTINCT hash(source_text, target_text)) FROM pairs"
    return run.column(query)[0]


def _left_out(run: Run) -> list[Row]:
    return run.rows("""
        SELECT reason, count(*) AS lines, min({'corpus': corpus, 'line': line}) AS first
        FROM rejected_pairs GROUP BY reason ORDER BY lines DESC, reason
    """)


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def _flattened(settings: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Each setting under the key that `--set` takes."""
    flat: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = json.dumps(value, ensure_ascii=False)
    return flat
