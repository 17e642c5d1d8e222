import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text.phrase import MAX_GAP, Matcher, as_form, phrase_at
from discproj_spark.text.tokenise import split_at_spaces


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("Entweder ... oder", "entweder … oder"),
        ("entweder…oder", "entweder … oder"),
        ("so  daß", "so dass"),
        ("D ’ altra parte", "d'altra parte"),
        ("z.B.", "z. b."),
        ("dadurch , dass", "dadurch, dass"),
    ],
)
def test_forms(typed, form):
    assert as_form(typed) == form


@pytest.mark.parametrize("text", ["d'altra parte", "D’ altra parte", "d ' altra parte"])
def test_an_apostrophe_matches_however_it_is_tokenised(text):
    document = split_at_spaces(text)
    (match,) = Matcher(["d'altra parte"]).all(document)
    assert match.tokens == tuple(range(len(document)))
    assert phrase_at(document.norms, match.tokens) == "d'altra parte"


def test_longer_matches_win():
    matcher = Matcher(["als", "als ob", "zwar … aber", "aber"])
    found = matcher.longest(split_at_spaces("zwar als ob , aber als aber"))
    assert found == [((0, 4), "zwar … aber"), ((1, 2), "als ob"), ((5,), "als"), ((6,), "aber")]


@pytest.mark.parametrize(("gap", "found"), [(0, 0), (1, 1), (MAX_GAP, 1), (MAX_GAP + 1, 0)])
def test_the_size_of_a_gap(gap, found):
    assert len(Matcher(["a … b"]).all(split_at_spaces(f"a {'x ' * gap}b"))) == found


WORDS = st.sampled_from("abc")


@given(st.lists(WORDS, max_size=12), st.sets(st.lists(WORDS, min_size=1, max_size=3).map(tuple)))
def test_matches_equal_a_search_at_every_position(words, phrases):
    expected = {
        (tuple(range(start, start + len(phrase))), " ".join(phrase))
        for phrase in phrases
        for start in range(len(words))
        if tuple(words[start : start + len(phrase)]) == phrase
    }
    assert set(Matcher(map(" ".join, phrases)).all(split_at_spaces(" ".join(words)))) == expected
