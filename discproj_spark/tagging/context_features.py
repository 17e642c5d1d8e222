"""Features beyond the paper's: the words, tags and dependencies around a candidate."""

from discproj_spark.tagging.candidate import Candidate
from discproj_spark.tagging.syntax import SUBJECT_LABELS
from discproj_spark.text.document import Parse


def words(candidate: Candidate) -> list[str]:
    """The neighbouring words. This group needs no parse."""
    norms, at = candidate.document.norms, candidate.at
    first, last = candidate.tokens[0], candidate.tokens[-1]
    return [
        f"w-1={at(norms, first - 1)}",
        f"w+1={at(norms, last + 1)}",
        f"w+2={at(norms, last + 2)}",
        f"capital={candidate.document.words[first][0].isupper()}",
    ]


def tags(candidate: Candidate, parse: Parse) -> list[str]:
    """The candidate's own tag and those of its neighbours."""
    at, first, last = candidate.at, candidate.tokens[0], candidate.tokens[-1]
    before, after = at(parse.tags, first - 1), at(parse.tags, last + 1)
    return [
        f"t={parse.tags[candidate.top]}",
        f"t-1={before}",
        f"t+1={after}",
        f"t-1+1={before} {after}",
        f"t+1+2={after} {at(parse.tags, last + 2)}",
    ]


def dependencies(candidate: Candidate, parse: Parse) -> list[str]:
    """The candidate's head, and the phrase that it introduces."""
    head, inner = parse.heads[candidate.top], candidate.introduced(parse)
    subject = any(parse.labels[child] in SUBJECT_LABELS for child in parse.children[inner])
    return [
        f"head={candidate.document.norms[head]}",
        f"inner={parse.tags[inner]}:{parse.labels[inner]}",
        f"joins={parse.pos[head]} {parse.pos[inner]} {subject}",
    ]
