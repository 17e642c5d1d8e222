import bz2
import gzip
import lzma
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.corpus.cleaning import plain, plain_tokens
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Limits
from discproj_spark.text.tokenise import split_at_spaces


@pytest.fixture
def moses(rows, write):
    def moses(english, german, **settings):
        return rows(source=write("c.en", english), target=write("c.de", german), **settings)

    return moses


def lines(texts):
    return "\n".join(texts) + "\n"


def test_an_empty_side_rejects_its_line_and_moves_no_other(moses):
    assert moses("a\n\nc\n", "A\nB\nC\n") == [
        Pair(1, "a", "A", {}),
        Rejection(2, Reason.EMPTY),
        Pair(3, "c", "C", {}),
    ]


def test_a_line_blank_on_both_sides_is_accounted_for(moses):
    assert moses("a\n\nc\n", "A\n \nC\n")[1] == Rejection(2, Reason.EMPTY)


@pytest.mark.parametrize("inside", ["\r", "\u2028", "\x0b", "\x0c", "\x1c", "\x85"])
def test_only_a_line_feed_ends_a_line(moses, inside):
    assert moses(f"a{inside}b\nc\n", "A B\nC\n") == [
        Pair(1, "a b", "A B", {}),
        Pair(2, "c", "C", {}),
    ]


@pytest.mark.parametrize(
    "saved", ["a\r\nb\r\n", "a\rb\r", "\ufeffa\nb\n", "a\nb", "a\nb\n\n \n\r\n"]
)
def test_line_ends_and_marks_make_no_difference(moses, saved):
    assert moses(saved, "A\nB\n") == [Pair(1, "a", "A", {}), Pair(2, "b", "B", {})]
    assert moses("A\nB\n", saved) == [Pair(1, "A", "a", {}), Pair(2, "B", "b", {})]


@pytest.mark.parametrize(
    ("english", "german", "message"),
    [
        ("a\nb\nc\n", "A\nB\n", r"c\.en has 3 lines and .*c\.de has 2\."),
        ("a\n", "A\n\nC\nD\n\n", r"c\.en has 1 lines and .*c\.de has 4\."),
        ("", "A\n", r"c\.en has 0 lines and .*c\.de has 1\."),
    ],
)
def test_unequal_line_counts_are_named(moses, english, german, message):
    with pytest.raises(InputError, match=message):
        moses(english, german)


def test_an_empty_corpus_has_no_rows(moses):
    assert moses("", "\n") == []


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("z.\u00a0B.", "z. B."),
        (" weil  es\tso ", "weil es so"),
        ("ob\u00adwohl", "obwohl"),
        ("dafu\u0308r", "dafür"),
        ("it &apos;s &quot; EU @-@ weit &quot; &#91; 3 @,@ 5", 'it \'s " EU - weit " [ 3 , 5'),
        ("&amp;quot; R&D a@-@b", "&quot; R&D a@-@b"),
        ("nul\0 \x1b[32m<script>", "nul <script>"),
    ],
)
def test_text_is_made_plain(moses, written, read):
    assert moses(read.replace("&", "+"), written)[0].target == read


@given(st.text(st.sampled_from("au\u0308 \t\r\u00a0\u00ad\u2028\0&;@-") | st.characters()))
def test_plain_text_has_single_spaces_and_linked_text_keeps_its_tokens(text):
    assert plain(text) == " ".join(plain(text).split())
    assert len(split_at_spaces(plain_tokens(text))) == len(split_at_spaces(text))


@pytest.mark.parametrize(
    ("english", "german", "reason"),
    [
        ("word " * 1100, "Wort " * 1100, Reason.MANY_TOKENS),
        ("a, " * 101, "b " * 100, Reason.MANY_TOKENS),
        ("a b c", "x " * 90, Reason.RATIO),
        ("word " * 90, "Ja , genau", Reason.RATIO),
        ("x" * 10_001, "y" * 10_001, Reason.LONG_LINE),
    ],
    ids=range(5),
)
def test_a_pair_past_a_limit_is_rejected_and_the_rest_read(moses, english, german, reason):
    assert moses(f"{english}\nb\n", f"{german}\nB\n") == [
        Rejection(1, reason),
        Pair(2, "b", "B", {}),
    ]


def test_limits_are_inclusive_settings(moses):
    assert isinstance(moses("a," * 100, "b " * 200)[0], Pair)
    assert isinstance(moses("a," * 101, "b " * 200, limits=Limits(tokens=202))[0], Pair)


def test_a_line_of_50_megabytes_is_never_held(rows, write):
    source, target = write("c.en", b"word " * 10_000_000 + b"\nb\n"), write("c.de", "A\nB\n")
    tracemalloc.start()
    found = rows(source=source, target=target)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [Rejection(1, Reason.LONG_LINE), Pair(2, "b", "B", {})]
    assert peak < 10_000_000


def test_latin_1_needs_its_setting(moses):
    english, german = "so\n" * 5001, ("also\n" * 5000 + "dafür\n").encode("latin-1")
    with pytest.raises(InputError, match=r"c\.de, line 5001: byte 0xfc .*`encoding`"):
        moses(english, german)
    assert moses(english, german, encoding="latin-1")[-1].target == "dafür"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_overrides_the_setting(moses, encoding):
    english, german = "\ufeffso\r\n".encode(encoding), "\ufeffdafür\r\n".encode(encoding)
    assert moses(english, german, encoding="latin-1") == [Pair(1, "so", "dafür", {})]


def test_utf_16_without_a_mark_needs_its_setting(moses, encoding="utf-16-le"):
    english, german = "a\nb\n".encode(encoding), "A\nB\n".encode(encoding)
    with pytest.raises(InputError, match="`encoding`"):
        moses(english, german)
    assert [row.target for row in moses(english, german, encoding=encoding)] == ["A", "B"]


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_or_named(rows, write, suffix, packer):
    packed, target = packer.compress(b"a\nb\n"), write("c.de", "A\nB\n")
    assert len(rows(source=write(f"c.en.{suffix}", packed), target=target)) == 2
    for broken in (b"plain text, and no more\n", packed[:-9]):
        with pytest.raises(InputError, match=rf"c\.en\.{suffix} is not a whole"):
            rows(source=write(f"c.en.{suffix}", broken), target=target)


def test_a_decompression_bomb_is_refused(rows, write):
    bomb = write("c.en.gz", gzip.compress(b"a" * (1 << 20)) * 500)
    with pytest.raises(InputError, match="more than 200 times its size"):
        rows(source=bomb, target=write("c.de", "A\n"))


def test_swapped_or_repeated_files_are_refused(moses, sample):
    english, german = map(lines, sample)
    with pytest.raises(InputError, match=r"look swapped.*check_languages"):
        moses(german, english)
    with pytest.raises(InputError, match="both sides look English"):
        moses(english, english)
    with pytest.raises(InputError, match="the English side looks German"):
        moses(german, german)
    assert all(isinstance(row, Pair) for row in moses(german, english, check_languages=False))
    with pytest.raises(InputError, match="look swapped"):
        moses(lines(sample[1][:3]), lines(sample[0][:3]))


def test_a_stretch_between_a_lost_and_a_gained_line_is_rejected(moses, sample):
    pairs = random.Random(0).choices(list(zip(*sample, strict=True)), k=7000)
    english, german = map(list, zip(*pairs, strict=True))
    del german[4500]
    german.insert(5500, "Dieser Satz hat kein Gegenstück im Englischen.")
    found = moses(lines(english), lines(german))
    rejected = {row.line for row in found if isinstance(row, Rejection)}
    assert [row.line for row in found] == list(range(1, 7001))
    assert len(rejected) > 900
    assert rejected <= set(range(4480, 5520))
    unchecked = moses(lines(english), lines(german), check_drift=False)
    assert sum(isinstance(row, Pair) for row in unchecked) > 6990


def test_sentences_of_much_the_same_length_are_no_drift(moses):
    lengths = random.Random(0)
    english, german = (
        [word * lengths.randint(8, 14) for _ in range(3000)] for word in ("the ", "das ")
    )
    assert all(isinstance(row, Pair) for row in moses(lines(english), lines(german)))


def test_the_checks_pass_the_sample(moses, sample):
    assert all(isinstance(row, Pair) for row in moses(*map(lines, sample)))


@pytest.mark.parametrize(("name", "count"), [("europarl", 40_268), ("news", 59_091)])
def test_the_checks_pass_real_corpora(rows, data, name, count):
    files = [f"{data}/bitext/{name}.de-en.{lang}.gz" for lang in ("en", "de")]
    found = rows(source=files[0], target=files[1])
    assert len(found) == count
    assert sum(isinstance(row, Rejection) for row in found) < 10


def test_europarl_markup_becomes_metadata(rows, write):
    english = '<CHAPTER ID=1>\nVote\n<SPEAKER ID=7 NAME="Roe, A">\nYes\n<P>\n<SPEAKER ID=8>\nNo\n'
    german = '<CHAPTER ID=1>\nWahl\n<SPEAKER ID=7 LANGUAGE="EN">\nJa\n<P>\n<SPEAKER ID=8>\nNein\n'
    source, target = write("en/ep-01-02-03.txt", english), write("de/ep-01-02-03.txt", german)
    found = rows(source=source, target=target)
    day = {"document": "ep-01-02-03", "chapter": "1"}
    speech = {"speaker_id": "7", "speaker": "Roe, A", "original_language": "en"}
    assert [row for row in found if isinstance(row, Pair)] == [
        Pair(2, "Vote", "Wahl", day),
        Pair(4, "Yes", "Ja", day | speech),
        Pair(7, "No", "Nein", day | {"speaker_id": "8"}),
    ]
    assert [row.line for row in found if row == Rejection(row.line, Reason.MARKUP)] == [1, 3, 5, 6]


def test_a_real_europarl_day(rows, data):
    found = rows(path=str(data / "formats" / "source-aligned"), lang="fr")
    assert len(found) == 1114
    assert found[13].metadata["original_language"] == "en"
    assert not any(row.source.startswith("<") for row in found if isinstance(row, Pair))
