import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.text.batch import Batch
from discproj_spark.text.matcher import MAX_GAP, Matcher, without_overlaps
from discproj_spark.text.phrase import as_form, phrase_at
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.tokenise import split_at_spaces, tokeniser


def by_text(matcher, batch):
    """The tokens and form of each match, in a list for each text."""
    found, lists = matcher.find(batch), [[] for _ in batch.texts]
    tokens = batch.within_text(found.tokens).tuples()
    for row, own, form in zip(batch.rows(found.tokens), tokens, found.forms, strict=True):
        lists[row].append((own, matcher.forms[form]))
    return list(map(sorted, lists))


def matches(forms, text):
    return by_text(Matcher(forms), Batch.of([split_at_spaces(text)]))[0]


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
    ((tokens, _),) = matches(["d'altra parte"], text)
    assert tokens == tuple(range(len(document)))
    assert phrase_at(document.norms, tokens) == "d'altra parte"


def test_longer_matches_win():
    found = matches(["als", "als ob", "zwar … aber", "aber"], "zwar als ob , aber als aber")
    found = [found[index] for index in without_overlaps(Ragged.of(tokens for tokens, _ in found))]
    assert found == [((0, 4), "zwar … aber"), ((1, 2), "als ob"), ((5,), "als"), ((6,), "aber")]


@pytest.mark.parametrize(("gap", "found"), [(0, 0), (1, 1), (MAX_GAP, 1), (MAX_GAP + 1, 0)])
def test_the_size_of_a_gap(gap, found):
    assert len(matches(["a … b"], f"a {'x ' * gap}b")) == found


def test_parts_stay_within_a_paragraph():
    texts = [f"Zwar müde{between}aber froh" for between in ("\n", "\n\n")]
    found = by_text(Matcher(["zwar … aber"]), tokeniser("de").batch(texts))
    assert list(map(len, found)) == [1, 0]


def occurrences(parts, words):
    """Each start of the first part, with every later part at its nearest place after a gap."""

    def places(part, start):
        spans = (range(i, i + len(part)) for i in range(start, len(words)))
        return [tuple(span) for span in spans if words[span.start : span.stop] == part]

    for tokens in places(parts[0], 0):
        for part in parts[1:]:
            found = places(part, tokens[-1] + 2) if tokens else []
            tokens = tokens + found[0] if found else ()
        if tokens and "!" not in words[tokens[0] : tokens[-1]]:
            yield tokens


PARTS = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=2), min_size=1, max_size=3)


@given(st.lists(st.lists(st.sampled_from("aabbc!"), max_size=12), max_size=4), st.lists(PARTS))
def test_matches_equal_a_search_at_every_position(texts, phrases):
    forms = {" … ".join(map(" ".join, parts)): parts for parts in phrases}
    batch = Batch.of([split_at_spaces(" ".join(words)) for words in texts])
    assert by_text(Matcher(forms), batch) == [
        sorted((tokens, form) for form in forms for tokens in occurrences(forms[form], words))
        for words in texts
    ]


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("причём", "Причем"),
        ("причем", "причём"),
        ("deși", "deşi"),
        ("ayrıca", "AYRICA"),
        ("όμωσ", "ΟΜΩΣ"),
    ],
)
def test_letters_that_writers_interchange_match_unless_the_matcher_is_exact(form, text):
    batch = Batch.of([split_at_spaces(text)])
    assert by_text(Matcher([form]), batch) == [[((0,), form)]]
    assert by_text(Matcher([form], exact=True), batch) == [[]]


def test_accents_count_outside_capitals():
    batch = Batch.of([split_at_spaces("Η άλλα αλλά ή")])
    assert by_text(Matcher(["αλλά", "ή"]), batch) == [[((2,), "αλλά"), ((3,), "ή")]]
