"""The systems beyond the paper: `best` and `best-induced`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from discproj_spark.projection.project import position
from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.classifier import Classifier
from discproj_spark.tagging.examples import Example, Known, Labelled
from discproj_spark.tagging.features import Features
from discproj_spark.tagging.linear import NO, YES, Target
from discproj_spark.tagging.syntax import VERBAL
from discproj_spark.tagging.tagger import Listed, Tagger
from discproj_spark.text.phrase import GAP, as_form
from discproj_spark.text.sense import at_level


@dataclass(frozen=True)
class Recipe:
    """The global choices. `benchmarks/ablation.py` undoes them one by one."""

    use: Features = Features(crossed=("words", "stretch", "verbs", "attachment"))
    sense: Features = Features(crossed=("words", "stretch", "verbs"))
    against: float = 0.65
    """The weight of evidence against a candidate. Translators paraphrase, so it is the weaker."""
    unlinked: float = 0.0
    particles: bool = True
    """Whether a focus particle counts only where it opens its clause."""
    kinds: bool = True
    """Whether forms of one part of speech share weights."""
    per_form: int = 1500
    """The most examples of one form."""
    c: float = 0.1


class Occurrence(NamedTuple):
    """A candidate with the evidence on it."""

    candidate: Candidate
    example: Example


def train_best(
    sample: Iterable[Labelled],
    known: Mapping[str, Known],
    lang: str,
    parser: str | None,
    recipe: Recipe = Recipe(),  # noqa: B008
) -> Tagger | None:
    """A tagger for the known forms, or None if no occurrence of one translates a connective."""
    entries = _entries(known)
    by_entry = _occurrences(sample, entries, recipe.per_form)
    if not any(each.example.positive for found in by_entry.values() for each in found):
        return None
    kinds = {entry: _kind(entry, found) * recipe.kinds for entry, found in by_entry.items()}
    candidates, targets = [], []
    for entry, found in by_entry.items():
        for (candidate, _), target in zip(found, _targets(found, recipe), strict=True):
            candidate.kind = kinds[entry]
            if sum(target.values()) > 0.1:
                candidates.append(candidate)
                targets.append(target)
    use = Classifier.train(recipe.use, candidates, targets, c=recipe.c, min_count=3)
    sense = _sense_classifier(by_entry, known, recipe)
    forms = {
        form: Listed(
            known[form].headword, kinds.get(entry, ""), entry=entry if entry != form else None
        )
        for form, entry in entries.items()
    }
    return Tagger(lang, parser, forms, use, sense, overlapping=True)


def _entries(known: Mapping[str, Known]) -> dict[str, str]:
    """For each form, the one whose weights it uses: its headword's, if they have as many parts."""
    entries = {}
    for form, (headword, _) in sorted(known.items()):
        entry = as_form(headword)
        entries[form] = entry if entry in known and entry.count(GAP) == form.count(GAP) else form
    return entries


def _occurrences(
    sample: Iterable[Labelled], entries: Mapping[str, str], most: int
) -> dict[str, list[Occurrence]]:
    found: dict[str, list[Occurrence]] = defaultdict(list)
    for _, document, examples in sample:
        for example in examples:
            entry = entries.get(example.form) if example.system == "best" else None
            if entry and len(found[entry]) < most:
                found[entry].append(Occurrence(Candidate(document, example.tokens, entry), example))
    return dict(found)


def _kind(entry: str, found: Sequence[Occurrence]) -> str:
    shape = "parts " if GAP in entry else "phrase " if " " in entry else ""
    tags = Counter(parse.pos[c.top] for c, _ in found if (parse := c.document.parse))
    return shape + (tags.most_common(1)[0][0] if tags else "word")


def _targets(found: Sequence[Occurrence], recipe: Recipe) -> list[Target]:
    particle = recipe.particles and fmean(_focuses(candidate) for candidate, _ in found) > 0.3
    targets: list[Target] = []
    for candidate, example in found:
        yes, no = example.positive, example.negative
        if particle and (
            _focuses(candidate) or position(candidate.document, candidate.tokens) == "medial"
        ):
            targets.append({NO: 1.0})
        else:
            targets.append({YES: yes, NO: recipe.against * no + recipe.unlinked * (1 - yes - no)})
    return targets


def _focuses(candidate: Candidate) -> bool:
    """Whether it is an adverb in front of a phrase that it modifies, and that is no clause."""
    parse, top = candidate.document.parse, candidate.top
    if not parse or len(candidate.tokens) > 1 or parse.pos[top] != "ADV":
        return False
    return parse.heads[top] > top and parse.pos[parse.heads[top]] not in VERBAL


def _sense_classifier(
    by_entry: Mapping[str, Sequence[Occurrence]], known: Mapping[str, Known], recipe: Recipe
) -> Classifier | None:
    candidates, targets = [], []
    for entry, found in by_entry.items():
        allowed = {at_level(sense, 2) for sense in known[entry].senses}
        usable = [
            (candidate, {example.sense: example.positive})
            for candidate, example in found
            if example.sense and example.positive > 0.3
            if not allowed or at_level(example.sense, 2) in allowed
        ]
        for candidate, target in usable[:200]:
            candidates.append(candidate)
            targets.append(target)
    return (
        Classifier.train(recipe.sense, candidates, targets, c=0.1, min_count=5) if targets else None
    )
