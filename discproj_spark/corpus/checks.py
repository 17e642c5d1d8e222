"""Checks that see a whole corpus: its languages, and whether it was given twice."""

import logging
from collections import Counter, defaultdict
from itertools import combinations
from random import Random
from zlib import crc32

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import CorpusRow, Pair, Reason, Rejection
from discproj_spark.text.languages import language_name, likelihood, other_language

_SAMPLE, _FEWEST_PAIRS, _SKETCH, _PATIENCE = 300, 20, 100_000, 5000  # pairs
_SHORTEST = 40  # characters, below which the identifier is not asked
_STRAY, _TOLERATED = 0.03, 0.1  # foreign shares: left alone in a stretch; rejected in a corpus

log = logging.getLogger(__name__)


class LanguageCheck:
    """Finds the pairs of a corpus that are in other languages, and stops at many."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._sample: list[Pair] = []
        self._seen = self._wrong = 0
        self._first_fault = ""

    def reject(self, rows: list[CorpusRow], place: str) -> None:
        """Judge a small file, or a stretch of a large one. A glance clears nearly all of them."""
        pairs = [row for row in rows if isinstance(row, Pair)]
        sample = Random(0).sample(pairs, min(len(pairs), _SAMPLE))
        glance = _SAMPLE // 3 if self._wrong or not self._seen else 1 + len(pairs) // 150
        source = _intruder([pair.source for pair in sample], "en", glance)
        target = _intruder([pair.target for pair in sample], self._lang, glance)
        self._seen += len(pairs)
        if not source and not target:
            self._sample += sample[: _SAMPLE - len(self._sample)]
            return
        wrong = {p.line for p in pairs if source and _leans(p.source, source, "en")}
        wrong |= {p.line for p in pairs if target and _leans(p.target, target, self._lang)}
        rows[:] = [Rejection(r.line, Reason.LANGUAGE) if r.line in wrong else r for r in rows]
        if wrong and not self._wrong:
            share = f"{len(wrong):,} pairs between lines {min(wrong)} and {max(wrong)}"
            self._first_fault = f"{place}: {self._fault(source, target)} in {share}"
        self._wrong += len(wrong)
        if self._wrong > max(_PATIENCE, self._seen / 2):
            self.finish(place)

    def finish(self, place: str) -> None:
        """Judge the whole, whose files or sentences may each be too short to tell."""
        sources, targets = [p.source for p in self._sample], [p.target for p in self._sample]
        source, target = other_language(sources, "en"), other_language(targets, self._lang)
        is_enough = len(sources) >= _FEWEST_PAIRS
        if is_enough and likelihood(targets, "en") - likelihood(sources, "en") > 0.9:
            source, target = self._lang, "en"  # A swap shows in any language, known or not.
        if self._wrong > _TOLERATED * self._seen:
            fault = self._first_fault
        elif is_enough and sources == targets:
            fault = f"{place}: both sides hold the same text"
        elif source or target:
            fault = f"{place}: {self._fault(source, target)}"
        else:
            if self._wrong:
                log.warning("%s. check_languages = false keeps such pairs.", self._first_fault)
            return
        raise InputError(
            f"{fault}. Check --lang, give English as `source` or first in `columns`, and take "
            "other languages out. If the text is right, set check_languages = false."
        )

    def _fault(self, source: str | None, target: str | None) -> str:
        if target == "en":
            return "the sides look swapped" if source else "both sides look English"
        side = "English" if source else language_name(self._lang)
        return f"the {side} side looks {language_name(str(source or target))}"


def _intruder(texts: list[str], lang: str, glance: int) -> str | None:
    """The commonest other language, if more of the sentences are surely in one than stray in."""
    texts = [text for text in texts if len(text) >= _SHORTEST]
    if not any(other_language([text], lang, passages=1) for text in texts[:glance]):
        return None
    verdicts = {text: other_language([text], lang, passages=1) for text in texts}
    votes = Counter(filter(None, verdicts.values()))
    if votes.total() <= max(_STRAY * len(verdicts), 1):
        return None
    # Where the other sentences do not look like `lang` either, the identifier confuses the two.
    rest = [text for text, other in verdicts.items() if not other]
    is_clear = votes.total() > 2 * len(rest) or likelihood(rest, lang) > 0.5
    return votes.most_common(1)[0][0] if is_clear else None


def _leans(text: str, intruder: str, lang: str) -> bool:
    """Whether a sentence of a mixed stretch is ten times as likely in the intruder's language."""
    return (own := likelihood([text], lang)) < 0.1 and (
        likelihood([text], intruder) > 10 * own or bool(other_language([text], lang, passages=1))
    )


class OverlapCheck:
    """Stops if one corpus holds nearly all of another, in whatever format.

    It keeps the pairs whose hash is a multiple of some number (Broder's mod-m sketch), so the same
    pairs are kept of each corpus. The number doubles whenever the sketch is full.
    """

    def __init__(self) -> None:
        self._sketches: dict[str, set[int]] = defaultdict(set)
        self._modulus = 1

    def add(self, pairs: list[Pair], name: str) -> None:
        """Note that the corpus has these pairs."""
        hashes = (crc32(f"{pair.source}\t{pair.target}".encode()) for pair in pairs)
        self._sketches[name].update(each for each in hashes if each % self._modulus == 0)
        if sum(map(len, self._sketches.values())) > _SKETCH:
            self._modulus *= 2
            for sketch in self._sketches.values():
                sketch -= {each for each in sketch if each % self._modulus}

    def finish(self) -> None:
        """Compare the corpora."""
        by_size = sorted(self._sketches.items(), key=lambda item: len(item[1]))
        for (smaller, few), (larger, many) in combinations(by_size, 2):
            are_same = self._modulus == 1 and few and few == many
            if are_same or len(few & many) >= max(0.9 * len(few), _FEWEST_PAIRS):
                raise InputError(
                    f"The sentence pairs of the corpus {smaller} are also in {larger}, "
                    "so each would count twice. Leave one of the two out."
                )
