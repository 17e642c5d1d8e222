"""A run's word links, line by line as in the corpus, and their error rate on gold links."""

from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from discproj_spark.analysis.lookup import either
from discproj_spark.analysis.run import Result, Run, literal
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.word_links import pharaoh, read_gold_links
from discproj_spark.text.document import Link


def error_rate(
    found: Iterable[Set[Link]], sure: Iterable[Set[Link]], possible: Iterable[Set[Link]]
) -> float:
    """Alignment error rate (Och & Ney 2003) over sentences, from 0 to 100."""
    right = total = 0
    for links, must, may in zip(found, sure, possible, strict=True):
        right += len(links & must) + len(links & (must | may))
        total += len(links) + len(must)
    return 100 * (1 - right / total)


class WordLinks:
    """One corpus's links. They count the stretches between spaces, or the run's `own_tokens`."""

    def __init__(self, run: Run, corpus: str | None, threshold: float, own_tokens: bool) -> None:
        both = "SELECT corpus, line FROM pairs UNION ALL SELECT corpus, line FROM rejected_pairs"
        last = dict(run.sql(f"SELECT corpus, max(line) FROM ({both}) GROUP BY 1").fetchall())
        if corpus is None and len(last) == 1:
            (corpus,) = last
        if corpus is None or corpus not in last:
            problem = "several corpora" if corpus is None else f"no corpus {corpus!r}"
            raise InputError(f"{run.folder} has {problem}. Give --corpus {either(sorted(last))}.")
        self.run, self.corpus, self.size, self.own_tokens = run, corpus, last[corpus], own_tokens
        self.heuristics = {
            "grow-diag-final": "grow_diag_final",
            "intersection": "intersection",
            "posterior": f"[link FOR link IN posteriors IF link.probability > {threshold}::DOUBLE]",
        }

    def as_pharaoh(self, heuristic: str) -> Iterator[str]:
        """A line for each line of the corpus's file."""
        return (f"{pharaoh(links)}\n" for links, _ in self._lines(heuristic))

    def error_rates(self, heuristic: str | None, file: Path, first: int, swap: bool) -> Result:
        """From 0 to 100, of one heuristic or of each. A line that was left out has no links."""
        gold = read_gold_links(file, first=first, swap=swap)
        while len(gold) > self.size and not gold[-1].possible:
            gold.pop()
        if len(gold) != self.size:
            raise InputError(
                f"{file} has {len(gold):,} lines and the corpus {self.corpus} has {self.size:,}. "
                "Run the gold's sentences as a corpus of their own, and name it with --corpus."
            )
        sure, possible = [each.sure for each in gold], [each.possible for each in gold]
        if not any(sure):
            raise InputError(f"{file} has no sure link, such as `0-0`. Check that it is the gold.")
        for line, (_, ends) in enumerate(self._lines("intersection")):
            if ends and not all(0 <= s < ends[0] and 0 <= t < ends[1] for s, t in possible[line]):
                raise InputError(
                    f"{file}, line {line + 1}: a link lies outside the {ends[0]} English and "
                    f"{ends[1]} target tokens. If the file counts from 1, give --first 1; "
                    "if its English index comes second, give --swap."
                )
        rows = []
        for name in [heuristic] if heuristic else self.heuristics:
            found = (links for links, _ in self._lines(name))
            rows.append((name, round(error_rate(found, sure, possible), 2)))
        return Result(["heuristic", "aer"], iter(rows))

    def _lines(self, heuristic: str) -> Iterator[tuple[set[Link], tuple[int, int] | None]]:
        """Each line's links and its sides' lengths, or none if the run left it out."""
        links = self.heuristics[heuristic]
        result = self.run.stream(f"""
            SELECT line, [link.source FOR link IN {links}], [link.target FOR link IN {links}],
                t.source_text, source_starts, t.target_text, target_starts
            FROM pairs JOIN alignments USING (pair_id) JOIN tokens t USING (pair_id)
            WHERE corpus = {literal(self.corpus)} ORDER BY line
        """)
        done = 0
        for line, sources, targets, english, english_starts, other, other_starts in result.rows:
            yield from ((set(), None) for _ in range(done + 1, line))
            source, target = map(self._places, (english, other), (english_starts, other_starts))
            found = {(source[s], target[t]) for s, t in zip(sources, targets, strict=True)}
            yield found, (max(source, default=-1) + 1, max(target, default=-1) + 1)
            done = line
        yield from ((set(), None) for _ in range(done, self.size))

    def _places(self, text: str, starts: list[int]) -> list[int]:
        """Each token's index as it is to be counted. Stored text has single spaces."""
        return [n if self.own_tokens else text.count(" ", 0, at) for n, at in enumerate(starts)]
