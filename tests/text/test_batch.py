"""The arrays against the same questions put to one document at a time."""

import spacy
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text.batch import Batch
from discproj_spark.text.punctuation import position, positions
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.tokenise import split_at_spaces, tokeniser
from support import Verdict, by_text, verdicts_of

RULES = spacy.blank("en").tokenizer
WORDS = st.lists(st.sampled_from(["ab", "c", ",", ".", "(", '"']), max_size=8)


@given(st.lists(st.tuples(WORDS, st.sets(st.integers(0, 7))), max_size=4))
def test_spans_and_positions(cases):
    documents = [split_at_spaces(" ".join(words)) for words, _ in cases]
    phrases = [tuple(sorted(t for t in tokens if t < len(words))) for words, tokens in cases]
    found = [[Verdict(tokens, "x", 1.0, True)] if tokens else [] for tokens in phrases]
    batch = Batch.of(documents)
    verdicts = verdicts_of(batch, found)
    assert by_text(verdicts, batch) == found
    filled = [each for each in zip(documents, phrases, strict=True) if each[1]]
    assert list(positions(batch, verdicts.tokens)) == [position(*each) for each in filled]
    starts, ends = (each.tuples() for each in batch.spans(verdicts.tokens))
    assert list(map(list, map(zip, starts, ends))) == [d.spans(tokens) for d, tokens in filled]


@given(st.lists(st.text("ab.,' \n\u00a0", max_size=12), max_size=4))
def test_a_batch_has_the_tokens_of_spacys_rules(texts):
    for text, document in zip(texts, tokeniser("en").batch(texts).documents, strict=True):
        assert document.words == [token.text for each in text.split() for token in RULES(each)]
        assert document.words == [
            text[a:b] for a, b in zip(document.starts, document.ends, strict=True)
        ]


def test_the_forms_of_phrases():
    batch = tokeniser("de").batch(["So daß", "Zwar müde, aber froh"])
    assert batch.forms(Ragged.of([(0, 1), (2, 5)])).tolist() == ["so dass", "zwar … aber"]
