"""The sentence pairs behind a connective, with its place and its counterpart's."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from discproj_spark.analysis.lookup import Headword
from discproj_spark.analysis.run import Run, literal
from discproj_spark.analysis.scope import ROWS, Scope
from discproj_spark.analysis.translations import label
from discproj_spark.correspondence.status import UNCERTAIN
from discproj_spark.text.languages import language_name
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

    @property
    def context(self) -> tuple[str, ...]:
        """The columns `CONTEXT`."""
        source = _in_context(self.source_text, self.source_spans)
        return source + _in_context(self.target_text, self.target_spans)


class Concordance(NamedTuple):
    """Some examples, and how many there are in all."""

    total: int
    examples: Iterator[Occurrence]


def concordance(
    run: Run,
    word: Headword,
    limit: int | None = None,
    counterpart: str | None = None,
    status: str | None = None,
    sense: str | None = None,
) -> Concordance:
    """The occurrences in corpus order, or a fixed pseudo-random `limit` of them.

    They are those that `translations` counts, and `counterpart` and `status` take its labels. For
    a word that is never tagged, the raw word links stand in, or else its rejected occurrences.
    """
    own, other, form = word.side, word.other_side, literal(word.form)
    only = literal(f"{language_name(word.languages(run)[0])} only")
    tagged = f"""
        SELECT pair_id, coalesce(counterpart, other_words) AS counterpart,
            if(o.status = 'no counterpart', {only}, o.status) AS status, sense,
            spans AS {own}_spans, counterpart_spans AS {other}_spans,
            {label(run, word)} AS label, concat_ws(' ', o.status, outcome) AS also_called
        FROM {ROWS} WHERE {Scope(word).where(run)}
    """
    across, forms = "source_connective", "[target_form, core] || coalesce(extensions, [])"
    if own == "source":
        across, forms = "target_words", "[source_connective]"
    projected = f"""
        SELECT pair_id, {across} AS counterpart, sense, source_spans, target_spans,
            if({across} IS NULL, 'no word link', 'word links') AS status, '' AS label,
            '' AS also_called
        FROM projections WHERE list_contains({forms}, {form})
    """
    rejected = f"""
        SELECT pair_id, NULL::VARCHAR AS counterpart, 'rejected' AS status, sense,
            spans AS {own}_spans, NULL AS {other}_spans, '' AS label, '' AS also_called
        FROM {own}_connectives WHERE form = {form}
    """
    found = next((q for q in (tagged, projected) if run.rows(f"{q} LIMIT 1")), rejected)
    conditions = ["true"]
    if counterpart is not None:
        conditions.append(_has_counterpart(run, found, counterpart))
    if status is not None:
        conditions.append(_has_status(status))
    if sense:
        conditions.append(f"contains(lower(sense), lower({literal(sense)}))")
    chosen = f"FROM ({found}) WHERE {' AND '.join(conditions)}"
    (total,) = run.column(f"SELECT count(*) {chosen}")
    if limit and limit < total:
        chosen += f" ORDER BY hash(pair_id), source_spans, target_spans LIMIT {limit:d}"
    result = run.stream(f"""
        SELECT {", ".join(Occurrence._fields)} FROM pairs JOIN ({chosen}) USING (pair_id)
        ORDER BY corpus, line, source_spans, target_spans
    """)
    return Concordance(total, map(Occurrence._make, result.rows))


def _has_counterpart(run: Run, found: str, typed: str) -> str:
    """A connective, other words, or a label in brackets, with or without them."""
    seen = run.column(f"SELECT DISTINCT counterpart FROM ({found}) WHERE counterpart IS NOT NULL")
    spellings = [literal(each) for each in seen if as_form(each) == as_form(typed)]
    return f"counterpart IN ({', '.join(spellings)})" if spellings else _is_labelled(typed)


def _has_status(typed: str) -> str:
    if typed.strip().startswith("("):
        return _is_labelled(typed)
    text = "unresolved" if typed.lower() == UNCERTAIN else typed.lower()
    named = "concat_ws(' ', status, also_called, if(label LIKE '(%', label, NULL))"
    return f"contains(lower({named}), {literal(text)})"


def _is_labelled(typed: str) -> str:
    return f"lower(label) = lower({literal('(' + typed.strip('() ') + ')')})"


def _in_context(text: str, spans: Spans | None) -> tuple[str, str, str]:
    """The left context, the connective and the right context. Its later parts get brackets."""
    left, *rest = cut(text, spans)
    node, *right = rest or [""]
    return left, node, "".join(f"[{piece}]" if n % 2 else piece for n, piece in enumerate(right))


def cut(text: str, spans: Iterable[Mapping[str, int]] | None) -> list[str]:
    """The text cut at the spans' ends. Every second piece, from the second on, is a span."""
    cuts = [0, *sorted(span[end] for span in spans or () for end in ("start", "end")), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
