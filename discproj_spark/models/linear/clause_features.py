"""Where a candidate stands in its clause, and whether it joins clauses at all (Versley 2010, §4).

Only stored models use these groups, which read universal parts of speech and morphology.
"""

from collections.abc import Iterable
from functools import cache

from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.text.document import Parse
from discproj_spark.text.punctuation import CLAUSE_ENDS, position
from discproj_spark.text.sentences import SENTENCE_ENDS
from discproj_spark.text.trees import SUBJECT_LABELS, VERBAL

_BREAKS = CLAUSE_ENDS | SENTENCE_ENDS | {")"}


def stretch(candidate: Candidate) -> list[str]:
    """The run of words between punctuation in which it stands. This group needs no parse."""
    left, right = _sides(candidate)
    norms, at = candidate.document.norms, candidate.at
    first, last = candidate.tokens[0], candidate.tokens[-1]
    return [
        f"place={_place(candidate)}",
        f"before={_size(len(left))}",
        f"after={_size(len(right))}",
        f"end-1={at(norms, first - 1)[-2:]}",
        f"end+1={at(norms, last + 1)[-2:]}",
        f"capital+1={at(candidate.document.words, last + 1)[:1].isupper()}",
        f"closed={at(norms, right.stop)}",
    ]


def verbs(candidate: Candidate, parse: Parse) -> list[str]:
    """The verbs on either side, by tags alone: they are right more often than attachments."""
    left, right = _sides(candidate)
    before, after = _verb_forms(parse, reversed(left)), _verb_forms(parse, right)
    following = _class(parse, right.start) if right else ""
    place = _place(candidate)
    return [
        f"verbs-={before}",
        f"verbs+={after}",
        f"verbs={place},{before[:3]},{after[:3]}",
        f"next={place},{following}",
        f"between={_class(parse, left[-1]) if left else ''},{following}",
    ]


def attachment(candidate: Candidate, parse: Parse) -> list[str]:
    """What the candidate hangs from, and what it introduces."""
    top, inner = candidate.top, candidate.introduced(parse)
    own = f"{parse.tags[top]}:{parse.labels[top]}"
    head = parse.heads[top]
    subject = any(parse.labels[child] in SUBJECT_LABELS for child in parse.children[inner])
    return [
        f"own={own}",
        f"hangs={own},{_class(parse, head)}",
        f"opens={own},{_class(parse, inner)},{subject}",
        f"links={_class(parse, head)},{_class(parse, inner)}",
        f"role={parse.labels[inner]}",
        f"clausal={parse.pos[inner] in VERBAL}",
    ]


def use(candidate: Candidate, parse: Parse) -> list[str]:
    """The form together with its part of speech: "so" differs as a conjunction and an adverb."""
    return [f"use={candidate.form},{parse.pos[candidate.top]}"]


def mood(candidate: Candidate, parse: Parse) -> list[str]:
    """Tense and mood of the nearest finite verb, and whether the sentence asks something."""
    finite = [token for token in candidate.sentence if "VerbForm=Fin" in parse.morphs[token]]
    nearest = min(finite, key=lambda token: abs(token - candidate.top), default=None)
    morph = "" if nearest is None else parse.morphs[nearest]
    return [
        f"mood={_value(morph, 'Mood')},{_value(morph, 'Tense')}",
        f"question={candidate.document.norms[candidate.sentence[-1]] == '?'}",
    ]


def _sides(candidate: Candidate) -> tuple[range, range]:
    """The words between the candidate and the nearest punctuation, to its left and right."""
    norms, sentence = candidate.document.norms, candidate.sentence
    start = first = candidate.tokens[0]
    stop = after = candidate.tokens[-1] + 1
    while start > sentence.start and norms[start - 1] not in _BREAKS:
        start -= 1
    while stop < sentence.stop and norms[stop] not in _BREAKS:
        stop += 1
    return range(start, first), range(after, stop)


def _place(candidate: Candidate) -> str:
    if candidate.tokens[0] == candidate.sentence.start:  # A headline ends with no full stop.
        return "sentence-initial"
    return position(candidate.document, candidate.tokens)


def _size(length: int) -> int:
    return min(length.bit_length(), 4)


def _verb_forms(parse: Parse, tokens: Iterable[int]) -> str:
    """The forms of the first two verbs among the tokens."""
    return " ".join([_class(parse, token) for token in tokens if parse.pos[token] in VERBAL][:2])


def _class(parse: Parse, token: int) -> str:
    """A verb's form (Fin, Inf, Part), or another word's part of speech."""
    pos = parse.pos[token]
    return (_value(parse.morphs[token], "VerbForm") or "VERB") if pos in VERBAL else pos


@cache
def _value(morph: str, name: str) -> str:
    return morph.partition(f"{name}=")[2].partition("|")[0]
