"""Gathering the sections' data and filling the templates, which escape every value."""

import json
from collections.abc import Iterable
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from discproj_spark.analysis.run import Run
from discproj_spark.files.location import Location
from discproj_spark.formats.lexicons.cells import COLUMNS
from discproj_spark.lexicon.reasons import REASONS
from discproj_spark.report import lexicon, plots, scores, translations
from discproj_spark.schemas import Record
from discproj_spark.tagging.loading import RECOMMENDED
from discproj_spark.text.entry import CLASSES, Entry
from discproj_spark.text.languages import language_name
from discproj_spark.text.senses import SENSES

_MEMORY = "1GB"
_SIDES = "source", "target"
_CORPORA = "SELECT corpus, count(*) AS pairs FROM pairs GROUP BY corpus ORDER BY corpus"
_LEFT_OUT = """
    SELECT reason, count(*) AS lines, min({'corpus': corpus, 'line': line}) AS first
    FROM rejected_pairs GROUP BY reason ORDER BY lines DESC, reason
"""
_REMOVED = """
    SELECT rule, count(*) AS candidates FROM candidate_stats WHERE rule IS NOT NULL
    GROUP BY rule ORDER BY list_position($rules, rule), rule
"""
_REPEATS = "SELECT count(*) - count(DISTINCT hash(source_text, target_text)) FROM pairs"


def render_report(
    run: Location, description: dict[str, Any], suggestions: Iterable[Record] = ()
) -> str:
    """The page for a run whose tables are published.

    `description` is what `run.json` holds, and `suggestions` are the rows of that table.
    """
    tables, settings = Run(run, _MEMORY), description["settings"]
    tables.description = description  # `run.json` is written after the report.
    lang, systems = settings["lang"], scores.systems(tables)
    usages = {side: translations.usages(tables, side) for side in _SIDES}
    entries = list(map(Entry.from_row, tables.rows("FROM lexicon ORDER BY aligned DESC, form")))
    rows = [*entries, *map(Entry.from_row, suggestions)]
    data = lexicon.listing(tables, rows, list(usages["source"])) | {
        "lang": lang,
        "language": language_name(lang),
        "usages": [(f"{s} {form}", u._asdict()) for s in _SIDES for form, u in usages[s].items()],
        "ownColumnsFrom": len(COLUMNS),
        "classes": list(CLASSES),
        "senses": SENSES,
        "rules": REASONS,
    }
    recommended = (row for name in RECOMMENDED for row in systems if row["system"] == name)
    (by_key,) = pd.json_normalize(settings).to_dict("records")  # As `--set` names them.
    return _template().render(
        description,
        language=data["language"],
        corpora=tables.rows(_CORPORA),
        left_out=tables.rows(_LEFT_OUT),
        repeats=tables.column(_REPEATS)[0],
        data=data,
        entries=entries,
        rules=tables.rows(_REMOVED, rules=list(REASONS)),
        systems=systems,
        recommended=next(recommended, None),
        dice=plots.dice_plot(tables, settings["induction"]["paper"]),
        matrix=translations.matrix(list(usages["source"].values())),
        outcomes=translations.outcomes(tables),
        alone={side: translations.alone(tables, side) for side in _SIDES if usages[side]},
        flat_settings={key: json.dumps(v, ensure_ascii=False) for key, v in by_key.items()},
    )


def _template() -> Template:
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
    return environment.get_template("report.html")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
