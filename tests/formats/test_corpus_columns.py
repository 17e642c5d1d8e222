"""Which columns are the sides, and which lines are no sentences. The texts are model-written."""

import random

import pandas as pd
import pytest

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection

WRITERS = {
    "c.csv": pd.DataFrame.to_csv,
    "c.tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "bare.csv": lambda frame, path: frame.to_csv(path, sep=";", index=False, header=False),
    "c.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "c.parquet": pd.DataFrame.to_parquet,
    "c.xlsx": pd.DataFrame.to_excel,
}
HEADERS = [
    ("en", "de"),
    ("English version", "German version"),
    ("source", "target"),
    ("question", "answer"),
    ("Ausgangstext", "Zieltext"),
    ("Human reference", "System hypothesis"),
    ("Column 1", "Column 2"),
]
SIZE = 40
LICENCE = "CC-BY 2.0 (France) Attribution: example.org #{} (a user) & #{} (another user)"


def texts(found):
    return [(row.source, row.target) for row in found]


@pytest.fixture(scope="module")
def columns(sample):
    """The two sides, other columns that hold no varied sentences, and others that do."""
    english, german = sample
    numbers = range(SIZE)
    harmless = {
        "id": list(numbers),
        "url": [f"https://example.org/en/{n}" for n in numbers],
        "English title": [english[400 + n // 20] for n in numbers],
        "German title": [german[400 + n // 20] for n in numbers],
        "instruction": ["Translate this sentence into German, please."] * SIZE,
        "licence": [LICENCE.format(991 * n, 77 * n) for n in numbers],
        "speaker": ["Anna Roe", "John Smith"] * (SIZE // 2),
        "src_lang": ["en"] * SIZE,
        "tgt_lang": ["de"] * SIZE,
        "tags": [["news", "2019"]] * SIZE,
        "Is it right?": ["", "yes"] * (SIZE // 2),
    }
    rivals = {"context": english[500 : 500 + SIZE], "draft": german[500 : 500 + SIZE]}
    return (english[20 : 20 + SIZE], german[20 : 20 + SIZE]), harmless, rivals


def made_table(seed, sides, extras, rival=()):
    chance = random.Random(seed)
    found = [*zip(chance.choice(HEADERS), sides, strict=True), *rival]
    found += chance.sample(sorted(extras.items()), chance.randint(0, 5))
    return pd.DataFrame(dict(chance.sample(found, len(found))))


@pytest.mark.parametrize("name", WRITERS)
def test_extra_columns_never_change_the_pairs(rows, tmp_path, columns, name):
    sides, harmless, _ = columns
    for seed in range(25):
        WRITERS[name](made_table(seed, sides, harmless), tmp_path / name)
        assert texts(rows(path=str(tmp_path / name))) == list(zip(*sides, strict=True)), seed


@pytest.mark.parametrize("name", WRITERS)
def test_a_second_column_of_sentences_stops_unless_the_header_decides(
    rows, tmp_path, columns, name
):
    sides, harmless, rivals = columns
    for seed in range(14):
        frame = made_table(seed, sides, harmless, [list(rivals.items())[seed % 2]])
        WRITERS[name](frame, path := tmp_path / name)
        if name != "bare.csv" and {"en", "source"} & set(frame):
            assert texts(rows(path=str(path))) == list(zip(*sides, strict=True)), seed
        else:
            with pytest.raises(InputError, match=r"`columns`.*The columns are: 1 "):
                rows(path=str(path))


def test_a_licence_beside_short_sentences_is_no_side(rows, write):
    pairs = [("Go.", "Geh."), ("Run!", "Lauf!"), ("I won!", "Ich gewann!"), ("Wait.", "Warte.")]
    saved = "".join(f"{a}\t{b}\t{LICENCE.format(n, n)}\n" for n, (a, b) in enumerate(pairs))
    assert texts(rows(path=write("deu.txt", saved))) == pairs


@pytest.mark.parametrize("name", ["c.csv", "c.jsonl", "c.parquet"])
def test_titles_beside_a_list_of_turns_stop(rows, tmp_path, columns, name):
    sides, _, titles = columns
    turns = [[{"en": english, "de": german}] for english, german in zip(*sides, strict=True)]
    WRITERS[name](pd.DataFrame(titles | {"turns": turns}), tmp_path / name)
    with pytest.raises(InputError, match="cannot tell the columns"):
        rows(path=str(tmp_path / name))


def test_a_language_that_two_columns_are_named_for_stops_if_they_differ(rows, write):
    assert len(rows(path=write("c.tsv", "en\tde\tGerman\nYes\tJa\tJa\n"))) == 1
    with pytest.raises(InputError, match="cannot tell the columns"):
        rows(path=write("c.tsv", "en\tde\tGerman\nYes\tJa\tJawohl\n"))


def test_an_instruction_before_each_sentence_stops(rows, tmp_path, columns):
    english, german = columns[0]
    prompts = [f"Translate into German: {text}" for text in english]
    pd.DataFrame({"prompt": prompts, "completion": german}).to_csv(tmp_path / "c.csv")
    with pytest.raises(InputError, match="cannot tell the columns"):
        rows(path=str(tmp_path / "c.csv"))


@pytest.mark.parametrize(
    ("first", "is_pair"),
    [(("0", "1"), False), (("Introduction", "Einleitung"), True), (("Text", "Übersetzung"), False)],
)
def test_a_short_first_row_is_a_pair_if_it_is_in_both_languages(
    rows, write, columns, first, is_pair
):
    pairs = [first, *zip(*columns[0], strict=True)]
    found = rows(path=write("c.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs)))
    assert texts(found) == (pairs if is_pair else pairs[1:])


def test_a_field_that_comes_late_is_metadata(rows, write):
    saved = '{"en": "yes", "de": "ja"}\n' * 300 + '{"en": "no", "de": "nein", "orig_lang": "DE"}\n'
    saved += '{"en": ["no"], "de": "nein"}\n'
    assert rows(path=write("c.jsonl", saved))[-2:] == [
        Pair(301, "no", "nein", {"original_language": "de"}),
        Rejection(302, Reason.MALFORMED),
    ]


@pytest.mark.parametrize("null", ["NULL", "(null)", "<NA>", "n/a", "nil", "#WERT!", "#Н/Д", "\\N"])
def test_no_value_is_no_side(rows, write, null):
    found = rows(path=write("c.tsv", f"en\tde\nWe stay.\t{null}\nNone of it.\tNull Grad.\n"))
    assert found == [Rejection(2, Reason.MISSING), Pair(3, "None of it.", "Null Grad.", {})]


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("<s> We stay here . </s>", "text in tags"),
        ('<p class="a">We stay.</p>', "text in tags"),
        ("# text = We\n1\tWe\twe\tPRON\t_\t_\t0\troot\t_\t_\n", "CoNLL-U"),
        (">>deu<< We stay here.", "text in tags"),
        ("17\tWe stay here.", "a table"),
        ('{"text": "We stay here."}', "JSON or a list"),
        ("We stay be@@ cause it rains .", "cut into subwords"),
        ("▁We ▁stay ▁be cause", "cut into subwords"),
        ("We|PRP stay|VBP here|RB .|.", "text with a tag on each word"),
    ],
)
def test_lines_that_are_no_plain_sentences_stop(rows, write, line, what):
    with pytest.raises(InputError, match=rf"c\.en is {what}, and not plain sentences"):
        rows(source=write("c.en", f"{line}\n" * 3), target=write("c.de", f"{line}\n" * 3))


def test_subwords_in_a_table_stop(rows, write):
    with pytest.raises(InputError, match="column 2, is cut into subwords"):
        rows(path=write("c.tsv", "en\tde\nWe stay .\tWir blei@@ ben .\n"))
