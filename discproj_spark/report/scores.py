"""Each system's scores, and the mistakes that it makes most."""

from discproj_spark.analysis.run import Row, Run
from discproj_spark.report.examples import excerpt
from discproj_spark.training.systems import SYSTEMS

_COMMONEST = 8
_CONTEXTS = 3
_REACH = 55  # Less than is stored, since that starts and ends within a word.
_KINDS = {"missed": "Missed", "false alarm": "False alarms", "wrong sense": "Wrong senses"}


def systems(run: Run) -> list[Row]:
    """The rows of `scores` in the paper's order, each with its summary and its errors by kind."""
    scores = {row["system"]: row for row in run.rows("SELECT * FROM scores")}
    return [
        scores[name] | {"summary": system.summary, "errors": _errors(run, name)}
        for name, system in SYSTEMS.items()
        if name in scores
    ]


def _errors(run: Run, system: str) -> dict[str, list[Row]]:
    query = f"""
        SELECT kind, lower(connective) AS word, count(*) AS times,
            sum(count(*)) OVER (PARTITION BY kind) AS of_kind,
            list(errors ORDER BY document, spans)[:{_CONTEXTS}] AS contexts
        FROM errors WHERE system = $system GROUP BY kind, word
        QUALIFY row_number() OVER (PARTITION BY kind ORDER BY times DESC, word) <= {_COMMONEST}
        ORDER BY times DESC, word
    """
    rows = run.rows(query, system=system)
    for error in (error for row in rows for error in row["contexts"]):
        error["pieces"] = excerpt(error["context"], error["context_spans"], _REACH)
    return {title: [row for row in rows if row["kind"] == kind] for kind, title in _KINDS.items()}
