"""A run's word links, line by line as in the corpus, and their error rate on gold links."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from discproj_spark.alignment.links import error_rate
from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.run import Run, literal
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.word_links import read_gold_links
from discproj_spark.text.document import Link

_HEURISTICS = {
    "grow-diag-final": "grow_diag_final",
    "intersection": "intersection",
    "posterior": "[link FOR link IN posteriors IF link.probability > {}::DOUBLE]",
}


class Selection(NamedTuple):
    """Which links are wanted, and what they count."""

    corpus: str | None = None
    heuristic: str = "grow-diag-final"
    threshold: float = 0.05
    """For the heuristic `posterior`: what the product of the two posteriors must exceed."""
    own_tokens: bool = False
    """Count the tokens of the table `tokens`, and not the stretches between the file's spaces."""


def lines(run: Run, selection: Selection) -> Iterator[tuple[set[Link], tuple[int, int] | None]]:
    """For each line of the corpus's file: its links and its sides' lengths, or none if left out."""
    corpus, last = _corpus(run, selection.corpus)
    links = _HEURISTICS[selection.heuristic].format(selection.threshold)
    result = run.stream(f"""
        SELECT line, [link.source FOR link IN {links}], [link.target FOR link IN {links}],
            t.source_text, source_starts, t.target_text, target_starts
        FROM pairs JOIN alignments USING (pair_id) JOIN tokens t USING (pair_id)
        WHERE corpus = {literal(corpus)} ORDER BY line
    """)
    done = 0
    for line, sources, targets, english, english_starts, other, other_starts in result.rows:
        yield from ((set(), None) for _ in range(done + 1, line))
        source = _places(english, english_starts, selection.own_tokens)
        target = _places(other, other_starts, selection.own_tokens)
        found = {(source[s], target[t]) for s, t in zip(sources, targets, strict=True)}
        yield found, (max(source, default=-1) + 1, max(target, default=-1) + 1)
        done = line
    yield from ((set(), None) for _ in range(done, last))


def score(run: Run, selection: Selection, file: Path, first: int, swap: bool) -> float:
    """The alignment error rate, from 0 to 100. A line that the run left out counts as unlinked."""
    gold = read_gold_links(file, first=first, swap=swap)
    corpus, last = _corpus(run, selection.corpus)
    while len(gold) > last and not gold[-1].possible:
        gold.pop()
    if len(gold) != last:
        raise InputError(
            f"{file} has {len(gold):,} lines and the corpus {corpus} has {last:,}. "
            "Run the gold's sentences as a corpus of their own, and name it with --corpus."
        )
    if not any(links.sure for links in gold):
        raise InputError(f"{file} has no sure link, such as `0-0`. Check that it is the gold.")
    found = list(lines(run, selection))
    for number, ((_, lengths), links) in enumerate(zip(found, gold, strict=True), 1):
        if lengths and not all(
            0 <= s < lengths[0] and 0 <= t < lengths[1] for s, t in links.possible
        ):
            raise InputError(
                f"{file}, line {number}: a link lies outside the {lengths[0]} English and "
                f"{lengths[1]} target tokens. If the file counts from 1, give --first 1; "
                "if its English index comes second, give --swap."
            )
    return error_rate((f[0] for f in found), (g.sure for g in gold), (g.possible for g in gold))


def _places(text: str, starts: list[int], own_tokens: bool) -> list[int]:
    """Each token's index as it is to be counted. Stored text has single spaces."""
    return list(range(len(starts))) if own_tokens else [text.count(" ", 0, at) for at in starts]


def _corpus(run: Run, name: str | None) -> tuple[str, int]:
    """The corpus that is meant, and its last line."""
    both = "SELECT corpus, line FROM pairs UNION ALL SELECT corpus, line FROM rejected_pairs"
    last = dict(run.sql(f"SELECT corpus, max(line) FROM ({both}) GROUP BY 1 ORDER BY 1").fetchall())
    if name is None and len(last) == 1:
        (name,) = last
    if name is None or name not in last:
        problem = "several corpora" if name is None else f"no corpus {name!r}"
        raise InputError(f"{run.folder} has {problem}. Give --corpus {either(last)}.")
    return name, last[name]
