"""Example pairs for the connectives of both sides, within a budget of bytes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from discproj_spark.analysis.concordance import Spans, cut, sources
from discproj_spark.analysis.run import Row, Run
from discproj_spark.text.phrase import GAP

EXAMPLE_BYTES = 6_000_000
"""What the examples may add to the page."""

_DRAWN = 24
"""So many pairs of each translation are drawn at random, and the shortest are shown."""
_SHORT = 110
_CONTEXT = 200


def draw(run: Run, side: str, words: Mapping[str, str], first: int, of_each: int) -> list[Row]:
    """Each form's `first` pairs, then `of_each` translation, from its tags or else its word links.

    `words` has each form's spelling. The first pairs are apportioned among the translations by
    Sainte-Laguë's method, on the square roots of their counts. `turn` orders the rows by urgency.
    """
    rows: list[Row] = []
    tagged, linked, _ = sources(run, side)
    for source in tagged, linked:
        query = f"""
            WITH drawn AS (
                SELECT form, translation, count(*) AS times, unnest(min_by(
                    struct_pack(pair_id, sense, source_spans, target_spans),
                    hash(pair_id, source_spans, target_spans), {_DRAWN}), max_depth := 2)
                FROM ({source}) WHERE form IN (SELECT unnest($forms::VARCHAR[]))
                GROUP BY form, translation
            ), unrepeated AS (
                SELECT DISTINCT ON (form, translation, target_text)
                    drawn.*, source_text, target_text
                FROM pairs JOIN drawn USING (pair_id) ORDER BY pair_id, source_spans, target_spans
            ), seated AS (
                SELECT *, row_number() OVER (PARTITION BY form, translation
                    ORDER BY greatest(length(source_text), length(target_text), {_SHORT}) // 20,
                        hash(pair_id)) AS seat FROM unrepeated
            )
            SELECT *, '{side} ' || form AS key, row_number() OVER (PARTITION BY form
                    ORDER BY translation LIKE '(%', (2 * seat - 1) ** 2 / times, translation
                ) AS place, if(place <= {first}, [0, place], [seat, -times]) AS turn
            FROM seated QUALIFY place <= {first} OR seat <= {of_each} ORDER BY form, place
        """
        lacking = sorted(words.keys() - {row["form"] for row in rows})
        for row in run.rows(query, forms=lacking) if lacking else ():
            rows += [row] if source is tagged else marked(row, words[row["form"]])
    return rows


def marked(row: Row, spelling: str) -> list[Row]:
    """Word links miss some words of a phrase, so mark the nearest whole one, if any."""
    parts = (re.escape(part).replace(r"\ ", r"\s*") for part in spelling.split(GAP))
    text, links = row["target_text"], row["target_spans"]
    found = list(re.finditer(".*?".join(f"({part})" for part in parts), text, re.IGNORECASE))
    near = links[0]["start"] if links else 0
    found.sort(key=lambda match: (text[: match.start()][-1:].isalpha(), abs(match.start() - near)))
    spans = [[{"start": start, "end": end} for start, end in match.regs[1:]] for match in found]
    return [row | {"target_spans": nearest} for nearest in spans[:1]]


def within_budget(rows: Iterable[Row]) -> list[tuple[str, list[object]]]:
    """The pairs that fit, under "target FORM" and "source FORM", for the page's script."""
    found: dict[str, list[object]] = defaultdict(list)
    room = EXAMPLE_BYTES
    for row in sorted(rows, key=lambda row: row["turn"]):
        texts = [excerpt(row[f"{s}_text"], row[f"{s}_spans"]) for s in ("target", "source")]
        example = [row["translation"], row["pair_id"], row["sense"], *texts]
        written = json.dumps(example, ensure_ascii=False)
        room -= len(written.encode()) + 5 * sum(map(written.count, "<>&'"))  # as \u003c
        if room < 0:
            break
        found[row["key"]].append(example)
    return list(found.items())


def excerpt(text: str, spans: Spans | None, context: int = _CONTEXT) -> list[str]:
    """As `cut`, keeping about `context` characters on either side of a span."""
    pieces = cut(text, spans)
    for index, piece in enumerate(pieces):
        head = context if index > 0 or not spans else 0
        tail = context if index < len(pieces) - 1 else 0
        if len(piece) > head + tail + 20:
            start, end = piece[:head], piece[len(piece) - tail :]
            pieces[index] = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    return pieces
