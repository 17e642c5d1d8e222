import gzip
import json
import tempfile
import unicodedata
from pathlib import Path
from unittest.mock import patch

import conllu as reference
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discproj_spark.errors import InputError
from discproj_spark.formats.annotated import conllu_writer, writers
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.formats.annotated.rows import TextRow
from discproj_spark.formats.annotated.texts import list_texts, open_text
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.tagger import Tagger
from discproj_spark.tagging.passages import tag_file, tag_rows
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.connective import Annotation
from support import english_rules, tag_text

FORMS = {
    "zwar … aber": "Comparison.Concession.Arg2-as-denier",
    "weil": "Contingency.Cause.Reason",
    "zum beispiel": "Expansion.Instantiation",
}
MODEL = Tagger("de", None, {form: FormRule(form, sense=sense) for form, sense in FORMS.items()})
CONLLU = (
    "# sent_id = 1\n# a comment =  kept\n"
    "1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tzu\tzu\tADP\t_\t_\t3\tcase\t_\t_\n"
    "2\tdem\tder\tDET\t_\t_\t3\tdet\t_\tZ=1|A=2\n"
    "3\tBeispiel\tBeispiel\tNOUN\t_\t_\t0\troot\t_\t_\n"
    "3.1\tweil\t_\t_\t_\t_\t_\t_\t3:dep\t_\n\n"
)


def output(path, format, model=MODEL, several=False, colour=False):
    tagger = ConnectiveTagger.of(model)
    texts = tag_file(lambda *_: [tagger], open_text(str(path)), as_conllu=format != "jsonl")
    if format == "jsonl":
        return "".join(writers.json_lines(texts))
    if format == "text":
        return "".join(writers.highlighted(texts, colour=colour, headings=several))
    return "".join(conllu_writer.conllu(texts, disrpt=format == "disrpt", several=several))


pieces = st.sampled_from(
    ["Zwar", "aber", "we\u00adil", "zum Beispiel", "mu\u0308de", ".", ",", "#", "|", "_"]
)
spaces = st.sampled_from([" ", " ", "", "  ", "\r\n", "\n\n", "\t", "\u00a0", "\u2028", " \ufeff"])
texts = st.lists(st.tuples(spaces, pieces).map("".join), max_size=40).map("".join)


@given(texts)
def test_every_format_reads_back_across_blocks(text):
    text = f"\ufeff Nur weil es regnet {text} und so weiter und so fort."
    with tempfile.TemporaryDirectory() as folder, patch("discproj_spark.text.blocks.BLOCK", 60):
        source = Path(folder, "a.txt")
        source.write_bytes(text.encode())
        for format in ("jsonl", "conllu", "disrpt"):
            if format != "jsonl":
                text = unicodedata.normalize("NFC", text)
                source.write_bytes(text.encode())
            expected = [
                Annotation(a.spans, a.senses, a.arg1, a.arg2) for a in tag_text(MODEL, text)
            ]
            Path(folder, format).write_bytes(output(source, format).encode())
            [document] = read_gold(Path(folder, format))
            assert document.text.removesuffix(" ") == text
            if format == "disrpt":
                parts = sorted((span,) for annotation in expected for span in annotation.spans)
                assert [annotation.spans for annotation in document.annotations] == parts
            else:
                assert document.annotations == expected


def test_offsets_count_the_file_as_saved(write):
    path = write("a.txt", "\ufeffEr ist zwar\r\nmüde, aber zum\r\nBeispiel")
    first, second = map(json.loads, output(path, "jsonl").splitlines())
    assert " ".join(first) == "doc text spans probability sense arg1 arg2 sense_probability lang"
    assert (first["text"], first["spans"]) == ("zwar … aber", [[8, 12], [20, 24]])
    assert second["spans"] == [[25, 38]]


def test_one_paragraph_of_two_million_characters(write):
    sentence = "Wir bleiben daheim weil " + "Donaudampfschifffahrt" * 46 + " ausfällt "
    path = write("a.txt", sentence * 2000)
    starts = [json.loads(line)["spans"][0][0] for line in output(path, "jsonl").splitlines()]
    assert starts == [19 + 1000 * index for index in range(2000)]


@pytest.mark.parametrize("format", ["jsonl", "conllu", "disrpt"])
@pytest.mark.parametrize("text", ["", "\ufeff", " \r\n"])
def test_an_empty_file_gives_nothing(write, format, text):
    assert output(write("a.txt", text), format) == ""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_conllu_is_written_back_with_only_its_marks_added(write, end):
    path = write("no-suffix", CONLLU.replace("\n", end))
    assert output(path, "conllu", Tagger("de", None, {})) == CONLLU.replace("\n", end)
    assert output(path, "disrpt") == (
        CONLLU.replace("case\t_\t_", "case\t_\tConn=B-conn")
        .replace("Z=1", "Conn=I-conn|Z=1")
        .replace("root\t_\t_", "root\t_\tConn=I-conn")
        .replace("\n", end)
    )
    once = output(path, "conllu")
    assert once.count("Connective=1") == 3
    assert output(write("again.conllu", once), "conllu") == once


def test_a_document_in_one_block_of_lines_keeps_its_lines_across_the_taggers_blocks(write):
    words = ["Wir", "bleiben", "weil", "es", "regnet", "."] * 1500
    lines = [f"{n}\t{word}" + "\t_" * 7 for n, word in enumerate(words, 1)]
    start, end = "# a comment\n# newdoc id = a\n", "\n# newdoc id = empty\n"
    path = write("a.tok", start + "".join(f"{line}\t_\n" for line in lines) + end)
    marked = (f"{line}\tConn={'B-conn' if 'weil' in line else 'O'}\n" for line in lines)
    assert output(path, "disrpt") == start + "".join(marked) + end


def test_json_lines_point_at_the_forms_of_a_conllu_file(write):
    line = output(write("a.conllu", CONLLU), "jsonl")
    assert [CONLLU[start:end] for start, end in json.loads(line)["spans"]] == ["zum", "Beispiel"]
    [document] = read_gold(write("gold.jsonl", line))
    assert (document.text, document.annotations[0].spans) == ("zum Beispiel ", ((0, 12),))


def test_several_conllu_files_stay_apart(write):
    paths = {
        n: write(n, "\ufeff" + CONLLU.replace("3.1", f"4\t{n}" + "\t_" * 8 + "\n4.1").rstrip())
        for n in "ab"
    }
    both = write("both.conllu", "".join(output(paths[n], "conllu", several=True) for n in "ab"))
    found = [(each.name, len(each.annotations)) for each in read_gold(both)]
    assert found == [(paths["a"], 1), (paths["b"], 1)]


def test_a_real_conllu_file_is_unchanged(data):
    path = data / "formats" / "disrpt" / "eng.pdtb.gum_dev.conllu.gz"
    assert (
        output(path, "conllu", Tagger("en", None, {}))
        == gzip.decompress(path.read_bytes()).decode()
    )


def test_another_reader_finds_a_tree_in_each_parsed_sentence(write):
    path = write("a.txt", "Er ist zwar müde, aber er kommt.\n\nSie bleibt, weil es regnet.")
    one, two = reference.parse(output(path, "conllu", Tagger("de", "de_core_news_sm", MODEL.forms)))
    assert one.metadata["text"] == "Er ist zwar müde, aber er kommt."
    assert two.to_tree().token["form"] == "bleibt"
    assert two[3]["misc"]["ConnSense"] == FORMS["weil"]


def test_conllu_of_plain_text_has_valid_ids_and_only_uds_relations(write):
    path = write("my texts/a b.txt", "Sie bleibt, weil es regnet. Er geht.")
    one, two = reference.parse(output(path, "conllu", Tagger("de", "de_core_news_sm", MODEL.forms)))
    ids = {each.metadata["sent_id"] for each in (one, two)}
    assert len(ids) == 2
    assert not set("".join(ids)) & set(" /")
    assert [(word["deprel"], (word["misc"] or {}).get("ParserLabel")) for word in two] == [
        ("dep", "sb"),
        ("root", None),
        ("punct", "punct"),
    ]
    assert "SpaceAfter" not in two[-1]["misc"]


def test_conllu_of_decomposed_text_is_composed_and_keeps_its_marks(write):
    text = "Müde, träge, öde Bären ruhen, weil sie müde sind."
    saved = unicodedata.normalize("NFD", text)
    lines = output(write(unicodedata.normalize("NFD", "bär.txt"), saved), "conllu")
    assert unicodedata.is_normalized("NFC", lines)
    [sentence] = reference.parse(lines)
    assert (sentence.metadata["text"], sentence.metadata["lang"]) == (text, "de")
    assert [w["form"] for w in sentence if "Connective" in (w["misc"] or {})] == ["weil"]


def test_each_row_gets_its_own_tagger_and_keeps_its_place():
    english, german = map(ConnectiveTagger.of, (english_rules(), MODEL))
    lines = ["Wir gehen, weil es regnet", "We go because it rains", "", "Nur weil because"]
    rows = [TextRow(n, line, {"row": n}) for n, line in enumerate(lines, 1)]

    def choose(name, texts):
        return [english if text.startswith("We") else german for text in texts]

    found = map(json.loads, writers.json_lines(tag_rows(choose, rows, "a", as_conllu=False)))
    assert [(each["row"], each["text"], each["lang"]) for each in found] == [
        (1, "weil", "de"),
        (2, "because", "en"),
        (4, "weil", "de"),
    ]


def test_highlights_pass_no_control_character_of_the_text(write):
    path = write("a.txt", "Nur \x1b[2J weil es")
    assert output(path, "text", colour=False) == "Nur [2J *weil*[Cause.Reason] es\n"
    assert "\x1b[1;32mweil" in output(path, "text", colour=True)


@pytest.mark.parametrize(
    ("name", "saved", "message"),
    [
        ("a.txt", ("gut\n" * 20_000 + "müde").encode("cp1252"), "line 20001: .*--encoding"),
        ("a.txt", "müde".encode()[:2], "line 1: byte 0xc3"),
        ("a.txt", "weil".encode("utf-16-le"), "UTF-16"),
        ("a.conllu", CONLLU.replace("\tADP", " ADP"), "line 4: .*ten columns"),
        ("a.conllu", CONLLU.replace("\n", "\r"), "a line feed after each"),
    ],
    ids=range(5),
)
def test_unreadable_text_is_named(write, name, saved, message):
    with pytest.raises(InputError, match=message):
        output(write(name, saved), "jsonl")


def test_a_folder_stands_for_its_texts(write, tmp_path):
    texts = [write(name, "") for name in ("a.txt", "b/c.conllu.gz")]
    write(".hidden.txt", ""), write("picture.png", "")
    assert list_texts([str(tmp_path), "-"], "de") == [*texts, "-"]
    with pytest.raises(InputError, match="does not exist"):
        list_texts([f"{tmp_path}/none"], "de")
