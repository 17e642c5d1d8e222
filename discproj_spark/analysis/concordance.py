"""The sentence pairs behind a connective, with its place and its counterpart's."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from discproj_spark.analysis.lookup import Headword
from discproj_spark.analysis.occurrences import occurrences
from discproj_spark.analysis.run import Row, Run, literal
from discproj_spark.correspondence.status import Status
from discproj_spark.text.phrase import as_form

Spans = list[dict[str, int]]
CONTEXT = [f"{side}_{part}" for side in ("source", "target") for part in ("left", "node", "right")]


class Occurrence(NamedTuple):
    """One occurrence of a connective. The spans of a side without one are null."""

    pair_id: str
    counterpart: str | None
    status: str
    sense: str | None
    source_text: str
    target_text: str
    source_spans: Spans | None
    target_spans: Spans | None


class Concordance(NamedTuple):
    """Some examples, and how many there are in all."""

    total: int
    examples: Iterator[Occurrence]


def sources(run: Run, side: str) -> list[str]:
    """The SQL for a side's tagged occurrences and, for a form that has none, what stands in:
    its raw word links, or else the occurrences that its tagger rejects."""
    across, forms = "source_connective", "list_concat([target_form, core], extensions)"
    if side == "source":
        across, forms = "target_words", "[source_connective]"
    tagged = f"""
        SELECT form, pair_id, coalesce(counterpart, other_words) AS counterpart, translation,
            concat_ws(' ', status, outcome) AS outcome, sense, source_spans, target_spans,
            if(status = '{Status.NONE}', one_sided, status) AS status
        FROM {occurrences(run)} WHERE side = '{side}'
    """
    linked = f"""
        SELECT unnest(list_distinct({forms})) AS form, pair_id, {across} AS counterpart,
            {across} AS translation, '' AS outcome, sense, source_spans, target_spans,
            if({across} IS NULL, 'no word link', 'word links') AS status
        FROM projections
    """
    rejected = f"""
        SELECT form, pair_id, NULL::VARCHAR AS counterpart, '(rejected)' AS translation,
            '' AS outcome, sense, spans AS {side}_spans,
            NULL AS {"target" if side == "source" else "source"}_spans, 'rejected' AS status
        FROM {side}_connectives
    """
    return [tagged, linked, rejected]


def concordance(
    run: Run,
    word: Headword,
    limit: int | None = None,
    counterpart: str | None = None,
    status: str | None = None,
    sense: str | None = None,
) -> Concordance:
    """The occurrences in corpus order, or a fixed pseudo-random `limit` of them.

    They are those that `translations` counts, and `counterpart` and `status` take its labels.
    """
    *better, last = (f"({q}) WHERE form = {literal(word.form)}" for q in sources(run, word.side))
    found = next((each for each in better if run.column(f"SELECT 1 FROM {each} LIMIT 1")), last)
    chosen = f"FROM {found}"
    if counterpart is not None:  # Some words in any spelling, or a label with or without brackets.
        seen = run.column(f"SELECT DISTINCT coalesce(counterpart, '') FROM {found}")
        if spellings := [each for each in seen if as_form(each) == as_form(counterpart)]:
            chosen += f" AND counterpart IN ({literal(*spellings)})"
        else:
            label = f"({counterpart.strip('() ')})"
            chosen += f" AND lower(translation) = lower({literal(label)})"
    named = "concat_ws(' ', status, outcome, if(translation LIKE '(%', translation, NULL))"
    for column, typed in (named, status), ("sense", sense):
        if typed:
            chosen += f" AND contains(lower({column}), lower({literal(typed.strip())}))"
    (total,) = run.column(f"SELECT count(*) {chosen}")
    if limit and limit < total:
        chosen += f" ORDER BY hash(pair_id), source_spans, target_spans LIMIT {limit:d}"
    result = run.stream(f"""
        SELECT {", ".join(Occurrence._fields)} FROM pairs JOIN ({chosen}) USING (pair_id)
        ORDER BY corpus, line, source_spans, target_spans
    """)
    return Concordance(total, map(Occurrence._make, result.rows))


def context(occurrence: Row) -> tuple[str, ...]:
    """The columns `CONTEXT`. A connective's later parts stand in brackets in its right context."""
    columns = []
    for side in "source", "target":
        left, *rest = cut(occurrence[f"{side}_text"], occurrence[f"{side}_spans"])
        node, *right = rest or [""]
        columns += [left, node, "".join(f"[{p}]" if n % 2 else p for n, p in enumerate(right))]
    return tuple(columns)


def cut(text: str, spans: Iterable[Mapping[str, int]] | None) -> list[str]:
    """The text cut at the spans' ends. Every second piece, from the second on, is a span."""
    cuts = [0, *sorted(span[end] for span in spans or () for end in ("start", "end")), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
