"""Example pairs for the entries, within a budget of bytes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from discproj_spark.analysis.concordance import Spans, cut
from discproj_spark.analysis.run import Row, Run
from discproj_spark.text.entry import Example
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.tokenise import tokeniser, tokeniser_name

EXAMPLE_BYTES = 4_000_000
"""What the examples may add to the page. Each entry gets its first before any gets its second."""

_COUNTERPARTS = 6
_HANDY_LENGTH = 110
_CONTEXT = 200

_MATCHED = """
    SELECT target_form AS form, * FROM correspondences
    WHERE status = 'linked' AND source_is_connective
        AND source_spans IS NOT NULL AND target_spans IS NOT NULL
"""
_PROJECTED = """
    SELECT unnest(list_distinct(list_concat([target_form, core], extensions))) AS form, *
    FROM projections
"""
_DRAW = """
    WITH counted AS (
        SELECT form, source_connective, count(*) AS times, min_by(
            struct_pack(pair_id, sense, source_spans, target_spans),
            hash(pair_id, source_spans), $drawn
        ) AS drawn
        FROM ({occurrences}) WHERE form IN (SELECT unnest($forms::VARCHAR[]))
        GROUP BY form, source_connective
        QUALIFY row_number() OVER (PARTITION BY form ORDER BY times DESC, source_connective)
            <= $counterparts
    ), drawn AS (
        SELECT form, source_connective, times, unnest(drawn, max_depth := 2) FROM counted
    )
    SELECT drawn.*, source_text, target_text FROM pairs JOIN drawn USING (pair_id)
    ORDER BY greatest(length(source_text), length(target_text), $handy) // 20,
        hash(pair_id), source_spans, target_spans, form
"""


class Wanted(NamedTuple):
    """An entry or a candidate that is to be shown."""

    forms: Sequence[str]
    most: int
    spare: Sequence[Example] = ()
    """Pairs to show if it translates no English connective."""


class Sentences(NamedTuple):
    """An example pair. Every second piece of a side is a connective."""

    pair_id: str
    sense: str | None
    target: list[str]
    source: list[str]


def examples(run: Run, lang: str, wanted: Mapping[str, Wanted]) -> dict[str, list[Sentences]]:
    """For each form, its matched occurrences; failing those, its word links or its spare pairs."""
    rows = _draw(run, _MATCHED, wanted)
    linked = _whole(_draw(run, _PROJECTED, _lacking(wanted, rows)), wanted, lang)
    rows += linked
    unlinked = {"source_connective": "", "times": 1, "sense": None, "source_spans": None}
    spare = [
        vars(example) | unlinked | {"form": form, "target_spans": None}
        for form, each in _lacking(wanted, rows).items()
        for example in each.spare
    ]
    rows += _whole(spare, wanted, lang)
    found: dict[str, list[Sentences]] = defaultdict(list)
    room = EXAMPLE_BYTES
    for row in _in_turn(rows, wanted):
        sides = (excerpt(row[f"{s}_text"], row[f"{s}_spans"]) for s in ("target", "source"))
        example = Sentences(row["pair_id"], row["sense"], *sides)
        written = json.dumps(example, ensure_ascii=False)
        room -= len(written.encode()) + 5 * sum(map(written.count, "<>&'"))  # as \u003c
        if room < 0:
            break
        found[row["form"]].append(example)
    return found


def excerpt(text: str, spans: Spans | None, context: int = _CONTEXT) -> list[str]:
    """As `cut`, keeping about `context` characters on either side of a span."""
    pieces = cut(text, spans)
    for index, piece in enumerate(pieces):
        head, tail = context * (index > 0 or not spans), context * (index < len(pieces) - 1)
        if len(piece) > head + tail + 20:
            start, end = piece[:head], piece[len(piece) - tail :]
            pieces[index] = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    return pieces


def _lacking(wanted: Mapping[str, Wanted], rows: Sequence[Row]) -> dict[str, Wanted]:
    served = {row["form"] for row in rows}
    return {form: each for form, each in wanted.items() if form not in served}


def _draw(run: Run, occurrences: str, wanted: Mapping[str, Wanted]) -> list[Row]:
    """A fixed pseudo-random sample for each form and counterpart, pairs of a handy length first."""
    if not wanted:
        return []
    return run.rows(
        _DRAW.format(occurrences=occurrences),
        forms=sorted(wanted),
        drawn=2 * max(each.most for each in wanted.values()),
        counterparts=_COUNTERPARTS,
        handy=_HANDY_LENGTH,
    )


def _whole(rows: Sequence[Row], wanted: Mapping[str, Wanted], lang: str) -> list[Row]:
    """Word links miss some words of a phrase and stray to others, so mark the phrase's own words.

    Of its occurrences in a pair, that is the one which shares most characters with the links.
    """
    rows = list(_in_turn(rows, wanted))
    if not rows:
        return []
    batch = tokeniser(tokeniser_name(lang)).batch([row["target_text"] for row in rows])
    matcher = Matcher(form for row in rows for form in wanted[row["form"]].forms)
    matches = matcher.find(batch)
    starts, ends = (each.tuples() for each in batch.spans(matches.tokens))
    found: dict[int, list[Spans]] = defaultdict(list)
    for match, row in enumerate(batch.rows(matches.tokens).tolist()):
        if matcher.forms[matches.forms[match]] in wanted[rows[row]["form"]].forms:
            spans = zip(starts[match], ends[match], strict=True)
            found[row].append([{"start": start, "end": end} for start, end in spans])
    return [
        rows[row] | {"target_spans": _nearest(spans, rows[row]["target_spans"] or [])}
        for row, spans in sorted(found.items())
    ]


def _nearest(occurrences: Sequence[Spans], linked: Spans) -> Spans:
    def characters(spans: Spans) -> set[int]:
        return {place for span in spans for place in range(span["start"], span["end"])}

    return max(occurrences, key=lambda spans: len(characters(spans) & characters(linked)))


def _in_turn(rows: Sequence[Row], wanted: Mapping[str, Wanted]) -> Iterator[Row]:
    """Every form's first example, then every form's second, and so on.

    A form's examples are apportioned among its counterparts by Sainte-Laguë's method, on the square
    roots of their counts, so that rare ones show too.
    """
    seats: Counter[tuple[str, str]] = Counter()
    by_form: dict[str, list[tuple[float, Row]]] = defaultdict(list)
    for row in {(row["form"], row["target_text"]): row for row in rows}.values():
        seats[key := (row["form"], row["source_connective"])] += 1
        by_form[row["form"]].append(((2 * seats[key] - 1) ** 2 / row["times"], row))
    queues = [
        [row for _, row in sorted(by_form[form], key=lambda each: each[0])[: each.most]]
        for form, each in wanted.items()
    ]
    for turn in range(max(map(len, queues), default=0)):
        yield from (queue[turn] for queue in queues if turn < len(queue))
