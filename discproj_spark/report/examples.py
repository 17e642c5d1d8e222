"""Example pairs for the connectives of both sides, within a budget of bytes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from discproj_spark.analysis.concordance import Spans, cut
from discproj_spark.analysis.run import Row, Run
from discproj_spark.report.translations import occurrences
from discproj_spark.text.entry import Example
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.tokenise import tokeniser, tokeniser_name

EXAMPLE_BYTES = 6_000_000
"""What the examples may add to the page."""

_PER_TRANSLATION = 3
_MAIN_TRANSLATIONS = 6
_HANDY_LENGTH = 110
_CONTEXT = 200

_PROJECTED = """
    SELECT unnest(list_distinct(list_concat([target_form, core], extensions))) AS form,
        source_connective AS label, * FROM projections
"""
_DRAW = """
    WITH counted AS (
        SELECT form, label, count(*) AS times, min_by(
            struct_pack(pair_id, sense, source_spans, target_spans),
            hash(pair_id, source_spans, target_spans), $many
        ) AS drawn, row_number() OVER (PARTITION BY form ORDER BY times DESC, label) AS rank
        FROM ({occurrences}) WHERE form IN (SELECT unnest($forms::VARCHAR[])) GROUP BY form, label
    ), drawn AS (
        SELECT form, label, times,
            unnest(drawn[:if(rank <= $main, $many, $few)], max_depth := 2) FROM counted
    )
    SELECT drawn.*, source_text, target_text FROM pairs JOIN drawn USING (pair_id)
    ORDER BY greatest(length(source_text), length(target_text), $handy) // 20,
        hash(pair_id), source_spans, target_spans, form, label
"""


class Wanted(NamedTuple):
    """A connective or a candidate that is to be shown."""

    forms: Sequence[str] = ()
    most: int = 0
    """How many pairs to show before one of its translations is picked."""
    per_translation: int = _PER_TRANSLATION
    spare: Sequence[Example] = ()
    """Pairs to show if it translates no English connective."""


class Sentences(NamedTuple):
    """An example pair. Every second piece of a side is a connective."""

    translation: str
    pair_id: str | None
    sense: str | None
    target: list[str]
    source: list[str]


def examples(
    run: Run, lang: str, wanted: Mapping[str, Wanted], english: Sequence[str]
) -> list[tuple[str, list[Sentences]]]:
    """Under "target FORM" and "source FORM", the tagged occurrences of each form.

    A target form that is never tagged gets its word links or, failing those, its spare pairs.
    """
    rows = _draw(run, occurrences(run, "target"), wanted)
    rows += _whole(_draw(run, _PROJECTED, _lacking(wanted, rows)), wanted, lang)
    unlinked = {"label": "", "times": 1, "sense": None, "source_spans": None, "target_spans": None}
    spare = [
        vars(example) | unlinked | {"form": form}
        for form, each in _lacking(wanted, rows).items()
        for example in each.spare
    ]
    rows += _whole(spare, wanted, lang)
    sources = dict.fromkeys(english, Wanted())
    source_rows = _draw(run, occurrences(run, "source"), sources)
    chosen = [("target", row) for row in _chosen(rows, wanted)]
    chosen += [("source", row) for row in _chosen(source_rows, sources)]
    found: dict[str, list[Sentences]] = defaultdict(list)
    room = EXAMPLE_BYTES
    for side, row in sorted(chosen, key=lambda each: each[1]["turn"]):
        texts = (excerpt(row[f"{s}_text"], row[f"{s}_spans"]) for s in ("target", "source"))
        example = Sentences(row["label"], row["pair_id"], row["sense"], *texts)
        written = json.dumps(example, ensure_ascii=False)
        room -= len(written.encode()) + 5 * sum(map(written.count, "<>&'"))  # as \u003c
        if room < 0:
            break
        found[f"{side} {row['form']}"].append(example)
    return list(found.items())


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


def _draw(run: Run, query: str, wanted: Mapping[str, Wanted]) -> list[Row]:
    """A fixed pseudo-random sample for each form and translation, the short pairs first."""
    if not wanted:
        return []
    return run.rows(
        _DRAW.format(occurrences=query),
        forms=sorted(wanted),
        many=2 * max(_PER_TRANSLATION, *(each.most for each in wanted.values())),
        few=2 * _PER_TRANSLATION,
        main=_MAIN_TRANSLATIONS,
        handy=_HANDY_LENGTH,
    )


def _whole(rows: Sequence[Row], wanted: Mapping[str, Wanted], lang: str) -> list[Row]:
    """Word links miss some words of a phrase and stray to others, so mark the phrase's own words.

    Of its occurrences in a pair, that is the one which shares most characters with the links.
    """
    rows = _chosen(rows, wanted)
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


def _nearest(found: Sequence[Spans], linked: Spans) -> Spans:
    def characters(spans: Spans) -> set[int]:
        return {place for span in spans for place in range(span["start"], span["end"])}

    return max(found, key=lambda spans: len(characters(spans) & characters(linked)))


def _chosen(rows: Sequence[Row], wanted: Mapping[str, Wanted]) -> list[Row]:
    """Each form's first examples, then a few of each translation. `turn` orders them by urgency.

    The first ones are apportioned among the counterparts by Sainte-Laguë's method, on the square
    roots of their counts, so that rare ones show too. Every form gets one before any gets two.
    """
    seats: Counter[tuple[str, str]] = Counter()
    by_form: dict[str, list[Row]] = defaultdict(list)
    for row in {(row["form"], row["label"], row["target_text"]): row for row in rows}.values():
        seats[key := (row["form"], row["label"])] += 1
        by_form[row["form"]].append(row | {"seat": seats[key]})
    chosen = []
    for form, queue in by_form.items():
        queue.sort(key=lambda r: (r["label"][:1] == "(", (2 * r["seat"] - 1) ** 2 / r["times"]))
        for place, row in enumerate(queue):
            if place < wanted[form].most:
                chosen.append(row | {"turn": (0, place)})
            elif row["seat"] <= wanted[form].per_translation:
                chosen.append(row | {"turn": (row["seat"], -row["times"])})
    return chosen
