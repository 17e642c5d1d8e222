"""The CSV and brat files of `tag`, corrected as people do, and read back as gold."""

import json
import re
import shutil
import tempfile
import unicodedata
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.cli import app
from discproj_spark.errors import InputError
from discproj_spark.formats.annotated.by_words import WordFinder
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.formats.annotated.offsets import place
from discproj_spark.models.storage import save_model
from support import english_rules, tag_text

ONE = (
    "We stayed home because it\r\nrained. If it stops, then we go.\r\n\r\n"
    "It was cold but dry, so we walked. However, the café was shut but lit. Ask if you like.\r\n"
)
TWO = "I left just because I could. She stayed even if it hurt."
REASON, CONDITION = "Contingency.Cause.Reason", "Contingency.Condition.Arg2-as-cond"
CONCESSION = "Comparison.Concession.Arg2-as-denier"


@pytest.fixture
def tag(discproj):
    Path("texts").mkdir()
    Path("texts/one.txt").write_bytes(ONE.encode()), Path("texts/two.txt").write_text(TWO)

    def tag(arguments):
        assert discproj("tag", "--model", "rules", *arguments.split())[0] == 0

    return tag


@pytest.fixture
def table(tag):
    tag("texts --output tags.csv")
    return pd.read_csv("tags.csv", dtype=str).fillna("")


def marks(gold):
    """Each connective in its text's words: the word before it, itself, and its senses."""
    return [
        (
            "".join(d.text[: a.spans[0][0]].split()[-1:]),
            " … ".join(d.text[start:end] for start, end in a.spans),
            *a.senses,
        )
        for d in read_gold(gold)
        for a in d.annotations
    ]


def added(table, *rows):
    rows = [{"doc": "texts/one.txt", "sense": "contrast"} | row for row in rows]
    pd.concat([table, pd.DataFrame(rows)]).to_csv("tags.csv", index=False)
    return "tags.csv"


SAVE = {
    "a.csv": lambda table: table.to_csv("a.csv", index=False),
    "b.csv": lambda table: table.to_csv("b.csv", sep=";", encoding="utf-8-sig", index=False),
    "c.txt": lambda table: table.to_csv("c.txt", sep="\t", encoding="utf-16", index=False),
    "d.xlsx": lambda table: table.to_excel("d.xlsx", startrow=2),
    "e.csv": lambda table: table.iloc[::-1, ::-1].rename(columns=str.title).to_csv("e.csv"),
    "f.csv": lambda table: table.drop(columns=["spans", "arg1", "arg2"]).to_csv("f.csv"),
}


@pytest.mark.parametrize("name", SAVE)
def test_rows_are_deleted_changed_and_added(table, name):
    table = table[table["arg2_text"] != "you like"].copy()
    table.loc[table["text"] == "However", "sense"] = " contrast"
    table.loc[table["arg2_text"] == "it hurt", "text"] = "even if"
    new = [
        {"doc": "texts/one.txt", "text": "So", "sense": "Cause.Result"},
        {
            "doc": "texts/one.txt",
            "text": "but",
            "arg2_text": "lit",
            "sense": "Concession; contrast",
        },
        {"doc": "texts/one.txt", "text": "cold [but]"},
    ]
    SAVE[name](pd.concat([table, pd.DataFrame(new)]))
    assert sorted(marks(name)) == sorted(
        [
            ("home", "because", REASON),
            ("rained.", "If … then", CONDITION),
            ("cold", "but"),
            ("dry,", "so", "Contingency.Cause.Result"),
            ("walked.", "However", "Comparison.Contrast"),
            ("shut", "but", "Comparison.Concession", "Comparison.Contrast"),
            ("just", "because", REASON),
            ("stayed", "even if", CONDITION),
        ]
    )


def test_an_arguments_words_count_if_they_were_changed(table):
    table.loc[0, ["arg1_text", "arg2_text"]] = ["stayed HOME", ""]
    because = read_gold(added(table))[0].annotations[0]
    assert (because.arg1, because.arg2) == (((3, 14),), ())


def test_as_many_equal_rows_as_occurrences_mark_them_all(table):
    found = marks(added(table, {"text": "but"}, {"text": "but"}))
    assert [before for before, text, _ in found if text == "but"] == ["cold", "shut"]


def test_a_row_with_only_doc_keeps_its_text_and_one_text_needs_no_name(table):
    one = table[table["doc"] == "texts/one.txt"]
    gold = read_gold(added(one, {"doc": "texts/two.txt", "sense": ""}))
    assert [len(document.annotations) for document in gold] == [4, 0]
    assert ("dry,", "so", "Comparison.Contrast") in marks(added(one, {"doc": "", "text": "so"}))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "but"}, r"stands 2 times.*cold \[but\] dry.*shut \[but\] lit"),
        ({"text": "although"}, "does not have the words 'although'"),
        ({"text": "cause"}, "does not have the words"),
        ({"text": "because"}, "marks 'because' already"),
        ({"text": "so", "arg2_text": "we ran"}, "'we ran' do not stand near"),
        ({"text": "so", "spans": "[[15, 22]]"}, "point at 'because', not at 'so'"),
        ({"text": "so", "spans": "15"}, "no span"),
        ({"text": "so", "sense": "Comparison.Irony"}, "no PDTB 3 sense"),
        ({"text": "so", "sense": "wrong"}, "no PDTB 3 sense"),
        ({"text": "so", "doc": ""}, "must name the text's file"),
        ({"text": ""}, 'no "spans" and no "text"'),
    ],
)
def test_a_row_that_cannot_be_placed_is_named(table, row, message):
    with pytest.raises(InputError, match=f"tags.csv, line 8: .*{message}"):
        read_gold(added(table, row))


def test_a_text_that_changed_since_it_was_tagged_stops(table):
    Path("texts/two.txt").write_text("O" + TWO)
    with pytest.raises(InputError, match="has not changed"):
        read_gold("tags.csv")


def test_a_folder_may_hold_counts_but_not_the_table_twice(discproj, table):
    shutil.move("tags.csv", "texts")
    Path("texts/rates.csv").write_text("doc,words,sense,count\none.txt,3,Temporal,1\n")
    assert len(marks("texts")) == 6
    table[1:].to_excel("texts/tags.xlsx")
    with pytest.raises(InputError, match=r"tags\.csv and tags\.xlsx both mark"):
        read_gold("texts")


@pytest.mark.parametrize(
    "source",
    ["--lines chat.txt", "--column body --id key posts.xlsx", "--column body posts.parquet"],
)
def test_lines_and_cells_are_corrected_by_their_row(tag, source):
    lines = ["Cats and dogs.", "I go because I can, but slowly.", "", "Sad but true.", "Not seen."]
    Path("chat.txt").write_text("\n".join(lines))
    posts = pd.DataFrame({"key": list("abcde"), "tags": [["a", "b"]] * 5, "body": lines})
    posts.to_excel("posts.xlsx"), posts.to_parquet("posts.parquet")
    tag(f"{source} --output tags.csv")
    added(pd.read_csv("tags.csv"), {"doc": "", "row": 4, "text": "but"})
    assert [each.text for each in read_gold("tags.csv")] == [*lines[:2], lines[3]]
    assert marks("tags.csv") == [("go", "because", REASON), ("Sad", "but", "Comparison.Contrast")]


def test_rows_are_added_to_the_table_of_a_conllu_file(tag):
    tag("texts --output a.conllu"), tag("a.conllu --output tags.csv")
    gold = added(pd.read_csv("tags.csv"), {"doc": "a.conllu", "text": "I [could]"})
    assert set(marks(gold)) == {*marks("a.conllu"), ("I", "could", "Comparison.Contrast")}


@pytest.mark.parametrize("output", ["a.csv", "a.jsonl", "a.conllu", "a --format brat"])
def test_output_scores_100_and_says_its_language(discproj, tag, output):
    tag(f"texts --output {output}")
    gold = output.split()[0]
    scores = json.loads(discproj("evaluate", "--model", "rules", "--json", gold)[1])
    assert [scores[name] for name in ("f1", "sense3", "arg1", "arg2")] == [100] * 4
    status, _, error = discproj("train", gold, "--lang", "nl", "--output", "m")
    assert (status, "the language en, but the tagger is for nl" in error) == (2, True)


def test_words_are_found_however_they_are_typed():
    text = unicodedata.normalize("NFD", "Été: PARCE\nQU’il a été “là”, e.g. 他因为下雨")
    finder = WordFinder(text)

    def words(typed):
        places = finder.connectives(typed)
        return [[unicodedata.normalize("NFC", text[a:b]) for a, b in spans] for spans in places]

    assert words("parce qu'") == [["PARCE\nQU’"]]
    assert words('été ... "là"') == [["Été", "“là”"], ["été", "“là”"]]
    assert words("a ét[é]") == [["é"]]
    assert (words("因为"), words("e"), words("[ ]")) == ([["因为"]], [["e"]], [])


def test_brat_has_a_fragment_for_each_part_and_line(tag):
    tag("texts --format brat --output out")
    assert Path("out/one.txt").read_bytes() == ONE.encode()
    assert Path("out/one.ann").read_text().splitlines()[:6] == [
        "T1\tContingency_Cause_Reason 15 22\tbecause",
        "T2\tArgument 0 14\tWe stayed home",
        "T3\tArgument 23 25;27 33\tit rained",
        "E1\tContingency_Cause_Reason:T1 Arg1-span:T2 Arg2-span:T3",
        "#1\tAnnotatorNotes E1\tlang=en p=1.00",
        "T4\tContingency_Condition_Arg2-as-cond 35 37;48 52\tIf then",
    ]
    declared = Path("out/annotation.conf").read_text().split()
    assert set(re.findall(r"(?m)^T\d+\t(\S+)", Path("out/one.ann").read_text())) <= set(declared)


def test_brat_is_read_after_corrections(tag):
    tag("texts/two.txt --format brat --output out")
    kept = [line for line in Path("out/two.ann").read_text().splitlines() if "T4\t" not in line]
    new = ["T9\tConnective 7 11\tjust", "T10\tComparison_Concession_Arg2-as-denier 40 47\teven if"]
    Path("out/two.ann").write_text("\r\n".join([*kept, *new, "A1\tUnsure E1", ""]))
    assert marks("out") == [
        ("left", "just"),
        ("just", "because", REASON),
        ("stayed", "even if", CONCESSION),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T1\tConnective 9 13\tjust", "point at 'st b', not at 'just'"),
        ("T1\tConnective 800 812", "point at ''"),
        ("T1\tPerson 7 11\tjust", "the type Person is no PDTB 3 sense"),
        ("T1\tConnective 7-11\tjust", "not brat's standoff format"),
    ],
)
def test_mistakes_in_brat_are_named(tag, line, message):
    Path("texts/two.ann").write_text(line)
    with pytest.raises(InputError, match=f"two.ann, line 1: .*{message}"):
        read_gold("texts")


def test_brat_keeps_equal_names_apart_and_replaces_no_corrections(discproj, tag):
    Path("texts/more").mkdir()
    Path("texts/more/one.txt").write_text("If so"), Path("texts/one.md").write_text("If not")
    tag("texts --format brat --output out")
    written = sorted(str(file.relative_to("out")) for file in Path("out").rglob("*.ann"))
    assert written == ["more/one.ann", "one.2.ann", "one.ann", "two.ann"]
    for output, message in (["--output=out"], "may hold corrections"), ([], "Name a new folder"):
        status, _, error = discproj("tag", "--model=rules", "texts", "--format=brat", *output)
        assert (status, message in error) == (2, True)


words = st.sampled_from(
    ["If", "then", "because", "however", "=1", "-x", "é😀", '"', ";", "…", "[1]"]
)
spaces = st.sampled_from([" ", " ", ", ", ". ", "\r\n", "\n\n", "\t", "\u2028", "\x0c"])


@given(st.lists(st.tuples(spaces, words).map("".join), max_size=30).map("".join))
def test_csv_and_brat_read_back_across_blocks(text):
    text, model = f"\ufeffWe go because we can{text} and so on.", english_rules()

    def described(annotations):
        return [
            (a.senses, *(place(text, s) for s in (a.spans, a.arg1, a.arg2))) for a in annotations
        ]

    with tempfile.TemporaryDirectory() as folder, patch("discproj_spark.text.blocks.BLOCK", 60):
        save_model(model, Path(folder, "model"), "")
        Path(folder, "a.txt").write_bytes(text.encode())
        for format in "csv", "brat":
            options = [
                f"--model={folder}/model",
                f"--format={format}",
                f"--output={folder}/{format}",
            ]
            app(["tag", f"{folder}/a.txt", *options], standalone_mode=False)
            [document] = read_gold(Path(folder, format))
            assert document.text == text
            assert described(document.annotations) == described(tag_text(model, text))
