"""A tagger's scores on gold: connectives, senses and arguments, and its errors in context."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from discproj_spark.evaluation.bootstrap import (
    Count,
    Difference,
    Percentage,
    paired_difference,
    percentage,
)
from discproj_spark.formats.annotated.offsets import place
from discproj_spark.models.protocol import Model
from discproj_spark.tagging.text_tagger import ConnectiveTagger, text_batches
from discproj_spark.text.batch import Batch
from discproj_spark.text.blocks import Block, analysed_blocks
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.document import Span
from discproj_spark.text.phrase import GAP
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.senses import at_level

_CONTEXT = 80
_WORD = re.compile(r"\w+")


class Detection(NamedTuple):
    """How well connectives were found, and the counts behind it."""

    precision: Percentage
    recall: Percentage
    f1: Percentage
    correct: int
    tagged: int
    gold: int


class Error(NamedTuple):
    """A mistake in its context. `spans` index the document, and `context_spans` the context."""

    kind: Literal["missed", "false alarm", "wrong sense"]
    document: str
    connective: str
    spans: tuple[Span, ...]
    context: str
    context_spans: tuple[Span, ...]
    gold_senses: tuple[str, ...]
    sense: str | None
    probability: float | None


@dataclass(frozen=True)
class Evaluation:
    """Percentages with 95% intervals. What the gold or the tagger does not give is left out."""

    exact: Detection
    """A connective counts if all its parts match, character for character."""
    disrpt: Detection
    """The measure of the DISRPT shared tasks: each unbroken part is a span of its own."""
    senses: dict[int, Percentage]
    """Accuracy at each level, on the connectives found."""
    gold_senses: dict[int, Percentage]
    """Accuracy at each level, when the tagger is given the gold connectives."""
    arg1: Percentage | None
    arg2: Percentage | None
    errors: list[Error]

    def measures(self) -> dict[str, Percentage]:
        """Every figure under a name fit for a column."""
        found: dict[str, Any] = {}
        for prefix, detection in (("", self.exact), ("disrpt_", self.disrpt)):
            found |= {prefix + n: getattr(detection, n) for n in ("precision", "recall", "f1")}
        found |= {f"sense{level}": value for level, value in self.senses.items()}
        found |= {f"gold_sense{level}": value for level, value in self.gold_senses.items()}
        found |= {"arg1": self.arg1, "arg2": self.arg2}
        return {name: value for name, value in found.items() if value is not None}


class _Outcome(NamedTuple):
    """What the gold and the tagger say of one place in a text."""

    document: int
    text: AnnotatedText
    spans: tuple[Span, ...]
    gold: Annotation | None
    tagged: Annotation | None

    def f1(self) -> Count:
        tagged, gold = bool(self.tagged), bool(self.gold)
        return Count(self.document, 2 * (tagged and gold), tagged + gold)

    def sense(self, level: int = 2) -> Count:
        """It counts only if the connective was found, and the gold gives it a sense."""
        if not (self.gold and self.tagged and self.gold.senses):
            return Count(self.document, 0, 0)
        return Count(self.document, sense_agrees(self.tagged.senses, self.gold.senses, level), 1)


def evaluate(model: Model, gold: Sequence[AnnotatedText], *, seed: int = 0) -> Evaluation:
    """Tag the gold's raw text as `discproj tag` does, and score the result."""
    tagger = ConnectiveTagger.of(model)
    tagged: list[list[Annotation]] = [[] for _ in gold]
    given: list[list[Annotation]] = [[] for _ in gold]  # the gold's spans, with the model's senses
    for text, found, senses in zip(gold, tagged, given, strict=True):
        for blocks in text_batches(analysed_blocks([text.text], tagger.analyser), lambda b: b.text):
            batch = Batch.of([block.document for block in blocks])
            found += [a for block in tagger.tag_batch(blocks, batch) for a in block.annotations]
            senses += _senses_of_gold(model, blocks, batch, text)
    gold_senses = _sense_accuracies(_outcomes(gold, given), seed)
    return replace(score(gold, tagged, seed=seed), gold_senses=gold_senses)


def score(
    gold: Sequence[AnnotatedText], tagged: Sequence[Sequence[Annotation]], *, seed: int = 0
) -> Evaluation:
    """Score any tagger's connectives: one list for each gold text."""
    outcomes = _outcomes(gold, tagged)
    split_gold = [replace(text, annotations=_parts(text.text, text.annotations)) for text in gold]
    split = [_parts(text.text, found) for text, found in zip(gold, tagged, strict=True)]
    return Evaluation(
        exact=_detection(outcomes, seed),
        disrpt=_detection(_outcomes(split_gold, split), seed),
        senses=_sense_accuracies(outcomes, seed),
        gold_senses={},
        arg1=_argument_overlap(outcomes, "arg1", seed),
        arg2=_argument_overlap(outcomes, "arg2", seed),
        errors=list(_errors(outcomes)),
    )


def compare(
    gold: Sequence[AnnotatedText],
    first: Sequence[Sequence[Annotation]],
    second: Sequence[Sequence[Annotation]],
    *,
    seed: int = 0,
) -> dict[str, Difference]:
    """The first tagger's `f1` and `sense2` less the second's, each with a paired bootstrap test."""
    sides = [{(o.document, o.spans): o for o in _outcomes(gold, each)} for each in (first, second)]
    places = sorted(sides[0].keys() | sides[1].keys())

    def difference(count: Callable[[_Outcome], Count]) -> Difference:
        one, other = (
            [count(side[at]) if at in side else Count(at[0], 0, 0) for at in places]
            for side in sides
        )
        return paired_difference(one, other, seed)

    return {"f1": difference(_Outcome.f1), "sense2": difference(_Outcome.sense)}


def _senses_of_gold(
    model: Model, blocks: Sequence[Block], batch: Batch, text: AnnotatedText
) -> Iterator[Annotation]:
    """The gold's connectives with the model's senses. It has just read this batch to tag it."""
    located = [
        (annotation.spans, [first + token for token in tokens])
        for block, first in zip(blocks, batch.words.offsets[:-1].tolist(), strict=True)
        for annotation in text.annotations
        if (tokens := block.head_tokens(annotation))
    ]
    senses = model.senses_at(batch, Ragged.of(tokens for _, tokens in located))
    for (spans, _), sense in zip(located, senses, strict=True):
        yield Annotation(spans, (sense,) if sense else ())


def _outcomes(
    gold: Sequence[AnnotatedText], tagged: Sequence[Sequence[Annotation]]
) -> list[_Outcome]:
    outcomes = []
    for document, (text, found) in enumerate(zip(gold, tagged, strict=True)):
        theirs = {place(text.text, each.spans): each for each in text.annotations}
        ours = {place(text.text, each.spans): each for each in found}
        outcomes += [
            _Outcome(document, text, spans, theirs.get(spans), ours.get(spans))
            for spans in sorted(theirs | ours)
            if spans
        ]
    return outcomes


def _parts(text: str, annotations: Iterable[Annotation]) -> list[Annotation]:
    return [Annotation((span,)) for each in annotations for span in place(text, each.spans)]


def _detection(outcomes: Sequence[_Outcome], seed: int) -> Detection:
    marks = [(each.document, bool(each.tagged), bool(each.gold)) for each in outcomes]
    return Detection(
        precision=percentage([Count(d, t and g, t) for d, t, g in marks], seed),
        recall=percentage([Count(d, t and g, g) for d, t, g in marks], seed),
        f1=percentage([each.f1() for each in outcomes], seed),
        correct=sum(t and g for _, t, g in marks),
        tagged=sum(t for _, t, _ in marks),
        gold=sum(g for _, _, g in marks),
    )


def _sense_accuracies(outcomes: Sequence[_Outcome], seed: int) -> dict[int, Percentage]:
    judged = [each for each in outcomes if each.sense().denominator]
    if not any(each.tagged and each.tagged.senses for each in judged):
        return {}
    return {level: percentage([each.sense(level) for each in judged], seed) for level in (1, 2, 3)}


def _argument_overlap(outcomes: Sequence[_Outcome], name: str, seed: int) -> Percentage | None:
    counts = [
        Count(document, word_overlap(text.text, getattr(tagged, name), getattr(gold, name)), 1)
        for document, text, _, gold, tagged in outcomes
        if gold and tagged and getattr(gold, name)
    ]
    return percentage(counts, seed) if counts else None


def _errors(outcomes: Iterable[_Outcome]) -> Iterator[Error]:
    for outcome in outcomes:
        _, text, spans, gold, tagged = outcome
        sense = outcome.sense()
        if gold and tagged and (not tagged.senses or sense.numerator == sense.denominator):
            continue
        start = max(spans[0][0] - _CONTEXT, 0)
        yield Error(
            kind="missed" if not tagged else "wrong sense" if gold else "false alarm",
            document=text.name,
            connective=GAP.join(" ".join(text.text[a:b].split()) for a, b in spans),
            spans=spans,
            context=re.sub(r"\s", " ", text.text[start : spans[-1][1] + _CONTEXT]),
            context_spans=tuple((a - start, b - start) for a, b in spans),
            gold_senses=gold.senses if gold else (),
            sense=tagged.senses[0] if tagged and tagged.senses else None,
            probability=tagged.probability if tagged else None,
        )


def sense_agrees(tagged: Sequence[str], gold: Sequence[str], level: int) -> bool:
    """Whether the tagged sense is either gold sense, at the level or as deep as that one goes."""
    return any(
        at_level(guess, min(level, sense.count(".") + 1)) == at_level(sense, level)
        for guess in tagged[:1]
        for sense in gold
    )


def word_overlap(text: str, tagged: Iterable[Span], gold: Iterable[Span]) -> float:
    """The F1 of the words in two arguments, from 0 to 1. Punctuation does not count."""
    ours, theirs = _words(text, tagged), _words(text, gold)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _words(text: str, spans: Iterable[Span]) -> set[int]:
    return {word.start() for span in place(text, spans) for word in _WORD.finditer(text, *span)}
