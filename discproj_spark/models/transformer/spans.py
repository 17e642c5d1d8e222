"""From the tags of words to connectives: which spans to consider, and how likely each is."""

import numpy as np

from discproj_spark.models.transformer.labels import FIRST, LATER_PART, NEXT, OUTSIDE, SENSE_COLUMNS
from discproj_spark.text.document import Tokens
from discproj_spark.text.ragged import Bools, Floats, Ragged

_FAINT = 0.02
"""No span begins at a word with a lower probability."""
_HOSTS = 12
"""How many spans back a later part may look, which bounds the time on unpunctuated text."""


def proposals(words: Floats, sentence_starts: Bools) -> list[Tokens]:
    """The spans that the tags suggest, likely or not. `words` is tokens × columns.

    A later part joins the earlier span of its sentence whose senses are most like its own. Both
    are also proposed apart.
    """
    opens, goes_on = words[:, FIRST] + words[:, LATER_PART], _continues(words, sentence_starts)
    sentence = np.cumsum(sentence_starts)
    found: list[Tokens] = []
    earlier: list[Tokens] = []
    for first in np.flatnonzero(opens > _FAINT).tolist():
        stop = first + 1
        while goes_on[stop] > opens[first] / 2:
            stop += 1
        found.append(span := tuple(range(first, stop)))
        earlier = [each for each in earlier if sentence[each[0]] == sentence[first]]
        hosts = [each for each in earlier if each[-1] + 1 < first]
        if hosts and words[first, LATER_PART] > words[first, FIRST]:
            heads = words[[each[0] for each in hosts]]
            fit = heads[:, FIRST] * (heads[:, SENSE_COLUMNS] @ words[first, SENSE_COLUMNS])
            found.append(hosts[fit.argmax()] + span)
        earlier = [*earlier[-_HOSTS:], span]
    return found


def span_probabilities(words: Floats, sentence_starts: Bools, spans: Ragged) -> Floats:
    """The lowest probability of a span's tags, times the chance that no word continues a part."""
    tokens = spans.values
    is_first = np.diff(spans.owners, prepend=-1) > 0
    is_next = ~is_first & (np.diff(tokens, prepend=0) == 1)
    tags = words[tokens, np.where(is_next, NEXT, LATER_PART)] + is_first * words[tokens, FIRST]
    ends_part = ~np.append(is_next[1:], False)
    stops = 1 - ends_part * _continues(words, sentence_starts)[tokens + 1]
    firsts = spans.offsets[:-1]
    return np.minimum.reduceat(tags, firsts) * np.multiply.reduceat(stops, firsts)


def span_senses(words: Floats, spans: Ragged) -> Floats:
    """Spans × senses: the mean of the words', each as far as it is a connective.

    A row sums to less than 1 where none of them is sure to be one.
    """
    inside, firsts = 1 - words[spans.values, OUTSIDE, None], spans.offsets[:-1]
    sums = np.add.reduceat(inside * words[spans.values, SENSE_COLUMNS], firsts)
    return sums / np.maximum(np.add.reduceat(inside, firsts), 1)


def _continues(words: Floats, sentence_starts: Bools) -> Floats:
    """The probability that each token continues a span, and a zero for the end."""
    return np.append(words[:, NEXT] * ~sentence_starts, 0)
