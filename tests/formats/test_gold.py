import json
import unicodedata
from pathlib import Path

import pytest

from discproj_spark.errors import InputError
from discproj_spark.formats.annotated.gold import gold_to_score, read_gold
from discproj_spark.resources import resource
from discproj_spark.text.connective import AnnotatedText, Annotation

CASES = Path(__file__).parents[1] / "cases"
TEXT = "We left just after it rained."
AFTER = Annotation(((8, 18),), (), ((0, 7),), ((19, 28),))
PDTB3 = {0: "Explicit", 1: "8..18", 8: "temporal.synchronous", 14: "0..7", 20: "19..28"}


def pipe(fields, width=34):
    return "|".join(fields.get(index, "") for index in range(width)) + "\n"


def conllu(*rows):
    return "".join(f"{n}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for n, form, misc in rows) + "\n"


def found(document):
    return [[document.text[start:end] for start, end in a.spans] for a in document.annotations]


def test_pdtb_3_merges_senses_and_drops_what_is_no_connective(write, tmp_path):
    write("raw/01/a", TEXT)
    rows = [
        pipe(PDTB3 | {0: "AltLex", 1: "0..2"}),
        pipe(PDTB3, 41),
        pipe(PDTB3 | {8: "Contingency.Cause.Reason"}),
        pipe(PDTB3 | {1: "3..7", 27: "Rejected"}),
        pipe(PDTB3 | {1: ""}),
    ]
    file = write("ann/01/a", "\ufeff" + "".join(rows).replace("\n", "\r\n"))
    senses = ("Temporal.Synchronous", "Contingency.Cause.Reason")
    expected = [AnnotatedText("a", TEXT, [Annotation(AFTER.spans, senses, AFTER.arg1, AFTER.arg2)])]
    assert read_gold(tmp_path) == read_gold(file) == expected


def test_pdtb_2_keeps_its_senses_and_heads_and_splits_by_section(write, tmp_path):
    for section in ("02", "23"):
        fields = {0: "Explicit", 1: section, 3: "8..18", 8: "after", 11: "Temporal.Synchrony"}
        write(f"v2/{section}/wsj_{section}01.pipe", pipe(fields | {22: "0..7", 32: "19..28"}, 48))
        write(f"raw/wsj/{section}/wsj_{section}01", f"{TEXT} {section}".encode() + b"\xd5")
    [document] = read_gold(tmp_path, default_split="test")
    assert document.name == "wsj_2301"
    assert document.annotations == [
        Annotation(AFTER.spans, ("Temporal.Synchrony",), AFTER.arg1, AFTER.arg2, head="after")
    ]
    assert len(read_gold(tmp_path)) == len(read_gold(tmp_path, "train+test")) == 2
    with pytest.raises(InputError, match="no split dev"):
        read_gold(tmp_path, "dev")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (pipe(PDTB3, 30), "line 1: 30 fields"),
        (pipe(PDTB3 | {1: "8..99"}), "line 1: the span 8..99"),
        (pipe(PDTB3 | {1: "8-18"}), "line 1: '8-18' is no span"),
        ("Something else", "holds no gold"),
    ],
)
def test_broken_pipes_are_named(write, row, message):
    write("raw/a", TEXT)
    with pytest.raises(InputError, match=message):
        read_gold(write("gold/a", row))


def test_a_relation_of_an_unknown_type_is_named(write, caplog):
    write("raw/a", TEXT)
    [document] = read_gold(write("gold/a", pipe(PDTB3) + pipe({0: "Explict", 1: "0..2"})))
    assert found(document) == [["just after"]]
    assert "line 2: left out the unknown type 'Explict'" in caplog.text


def test_masked_documents_are_skipped_and_counted(write, tmp_path, caplog):
    write("raw/a", "__ ____ ____ _____ __ ______."), write("gold/a", pipe(PDTB3))
    with pytest.raises(InputError, match="masked"):
        read_gold(tmp_path)
    write("raw/b", TEXT), write("gold/b", pipe(PDTB3))
    caplog.clear()
    assert [document.name for document in read_gold(tmp_path)] == ["b"]
    assert "Skipped 1 document" in caplog.text


def test_pcc_takes_its_spacing_from_the_printed_text(write, tmp_path):
    words = ["Titel", "Zwar", "müde", ",", "aber", "wach", "."]
    tokens = "".join(f'<token id="{i}">{word}</token>' for i, word in enumerate(words, 1))
    relation = """<relation type="explicit" pdtb3_sense="Comparison.Contrast">
        <connective_token id="2"/><connective_token id="5"/>
        <ext_arg_token id="3"/><int_arg_token id="6"/></relation>"""
    other = relation.replace("explicit", "AltLex").replace('"5"', '"1"')
    write("connectives/a.xml", f"<discourse><tokens>{tokens}</tokens>{relation}{other}</discourse>")
    assert read_gold(tmp_path)[0].text == "Titel Zwar müde , aber wach .\n"
    write("primary-data/a.txt", "Titel\n\nZwar müde,\nABER wach.\n\nNAME\n")
    [document] = read_gold(tmp_path)
    assert document.text == "Titel\n\nZwar müde, aber wach.\n"
    assert document.annotations == [
        Annotation(((7, 11), (18, 22)), ("Comparison.Contrast",), ((12, 16),), ((23, 27),))
    ]


@pytest.mark.parametrize(
    ("first", "inside"), [("Conn=B-conn", "Conn=I-conn"), ("Seg=B-Conn", "Seg=I-Conn")]
)
def test_disrpt_with_multiword_tokens_and_empty_nodes(write, first, inside):
    rows = [("1-2", "Zum", "_"), (1, "Zu", first), (2, "dem", inside), (3, "Beispiel", inside)]
    rows += [("3.1", "ist", "_"), (4, "so", f"{first}|SpaceAfter=No"), (5, ".", "Conn=O")]
    saved = f"# newdoc id = a\n{conllu(*rows[:4])}# newdoc id = b\n{conllu(*rows)}"
    one, two = read_gold(write("a.conllu", saved))
    assert (one.name, two.name, two.text) == ("a", "b", "Zum Beispiel so. ")
    assert found(two) == [["Zum Beispiel"], ["so"]]


def test_corrected_json_lines(write, tmp_path, monkeypatch):
    write("gold/a.txt", TEXT), write("elsewhere/b.txt", "Nothing here.")
    monkeypatch.chdir(tmp_path)
    records = [{"doc": "a.txt", "spans": [[13, 18]], "note": "mine"}, {"doc": "elsewhere/b.txt"}]
    saved = "\ufeff" + "".join(json.dumps(record) + "\r\n\r\n" for record in records)
    assert list(map(found, read_gold(write("gold/g.jsonl", saved)))) == [[["after"]], []]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"doc": "a.txt", "text": "after", "spans": [[12, 17]]}', "point at ' afte'"),
        ('{"doc": "a.txt", "spans": [[13, 99]]}', "no span"),
        ('{"doc": "a.txt", "spans": [13, 18]}', "no span"),
        ('{"doc": "a.txt", "span": [[13, 18]]}', 'no "spans"'),
        ('{"doc": "a.txt", "spans": [[13, 18]], "sense": 3}', "must be a string"),
        ('{"doc": "b.txt", "spans": [[13, 18]]}', "b.txt is not found"),
        ("{'doc': 'a.txt'}", "straight double quotes"),
        ("[]", "must name the text"),
        ('{"doc": "a.txt", "row": 2, "spans": [[13, 18]]}', "number of a line"),
    ],
)
def test_mistakes_in_json_lines_are_named(write, line, message):
    write("a.txt", TEXT)
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        read_gold(write("g.jsonl", "\n" + line))


@pytest.mark.parametrize("case", ["gold-crlf", "gold-twice"])
def test_ted_mdbs_line_ends_and_its_talk_in_two_files(case):
    [document] = read_gold(CASES / case)
    assert found(document) == [["because"], ["However"]]


SAVED = {
    "unix": lambda text: text,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("annotated", ["unix", "windows", "notepad"])
@pytest.mark.parametrize("saved", SAVED)
def test_offsets_hold_however_the_text_was_saved_since(write, annotated, saved):
    text = "Café\n\nÉté\n\nNous restons parce qu'il pleut,\nmais elle sort."
    spans = [(at := SAVED[annotated](text).index(word), at + 4) for word in ("Nous", "mais")]
    write("raw/a", SAVED[saved](text))
    pipes = "".join(pipe({0: "Explicit", 1: f"{start}..{end}"}) for start, end in spans)
    lines = "".join(json.dumps({"doc": "raw/a", "spans": [span]}) + "\n" for span in spans)
    for gold in write("ann/a", pipes), write("a.jsonl", lines):
        assert found(read_gold(gold)[0]) == [["Nous"], ["mais"]]


@pytest.mark.parametrize("comments", ["comment/01/a", "comment/01/a.txt.comment", "notes/b"])
def test_a_folder_of_comments_beside_the_pipes_is_left_out_and_named(
    write, tmp_path, caplog, comments
):
    write("raw/01/a", TEXT), write("ann/01/a", pipe(PDTB3))
    file = write(comments, "#Mon May 02\nExplicit|8..18|0..7|19..28=is this temporal?\n")
    assert list(map(found, read_gold(tmp_path))) == [[["just after"]]]
    assert f"Left out 1 file(s) of {Path(file).parent}" in caplog.text
    write("ann/01/c", pipe(PDTB3))
    with pytest.raises(InputError, match="c has offsets but no text"):
        read_gold(tmp_path)


def test_copies_of_a_text_may_differ_in_white_space(write, tmp_path):
    write("raw/a", TEXT), write("ann/a", pipe(PDTB3))
    write("raw/b", "\n\n" + TEXT + "\n"), write("ann/b", pipe({0: "Explicit", 1: "5..9"}))
    assert list(map(found, read_gold(tmp_path))) == [[["left"], ["just after"]]]


def test_spans_that_cut_words_stop_or_skip_their_document(write, tmp_path):
    write("raw/a", "Oh " * 3 + "Well" + TEXT), write("ann/a", pipe(PDTB3 | {14: "1..7"}))
    with pytest.raises(InputError, match="document a: most spans cut words"):
        read_gold(tmp_path)
    for name in "bc":
        write(f"raw/{name}", TEXT + name), write(f"ann/{name}", pipe(PDTB3))
    gold = read_gold(tmp_path)
    assert (len(gold), gold.skipped) == (2, {"a": "its spans cut words"})


@pytest.mark.parametrize(
    ("text", "span", "word"),
    [("Eve gelince uyudu.", "7..11", "ince"), ("他因为下雨", "1..3", "因为")],
)
def test_suffixes_and_unspaced_words_are_no_cuts(write, text, span, word):
    write("raw/a", text)
    assert found(read_gold(write("ann/a", pipe({0: "Explicit", 1: span})))[0]) == [[word]]


def test_two_formats_stop_but_a_parse_may_lie_beside_the_gold(write, tmp_path):
    write("raw/a", TEXT), write("ann/a", pipe(PDTB3)), write("a.conllu", conllu((1, "So", "_")))
    assert len(read_gold(tmp_path)) == 1
    write("b.conllu", conllu((1, "So", "Conn=B-conn")))
    with pytest.raises(InputError, match=r"b\.conllu.*of one format"):
        read_gold(tmp_path)


@pytest.mark.parametrize(
    ("names", "split"),
    [("train dev test", "test"), ("train dev", "dev"), ("train", "train"), ("dev other", "all")],
)
def test_the_split_to_score_is_named(write, tmp_path, names, split):
    for name in names.split():
        write(f"x_{name}.conllu", conllu((1, name, "Conn=B-conn")))
    gold = gold_to_score(tmp_path, "en")
    assert gold.split == split
    assert [each.text for each in gold] == [f"{n} " for n in names.split() if split in (n, "all")]


def test_gold_in_another_language_stops():
    with pytest.raises(InputError, match="mostly in German, but the tagger is for Dutch"):
        gold_to_score(resource("sample", "gold"), "nl")


def test_the_sample_gold_has_a_connective_for_each_line():
    file = resource("sample", "gold", "gold.jsonl")
    count = sum(len(document.annotations) for document in read_gold(file.parent))
    assert count == len(file.read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(
    ("folder", "split", "documents", "connectives"),
    [
        ("gold/gum", "train", 177, 5805),
        ("gold/gum", "dev", 30, 905),
        ("gold/gum/rst/gdtb/pdtb/gold", "test", 30, 904),
        ("gold/pcc", None, 88, 529),  # Six more relations are commented out in the XML.
        ("formats/ted-mdb", None, 1, 58),
        ("gold/ted-cdb", None, 12, 1074),
        ("formats/disrpt/eng.pdtb.gum_dev.conllu.gz", None, 30, 881),
    ],
)
def test_real_gold(data, folder, split, documents, connectives):
    gold = read_gold(data / folder, split)
    parts = [part for document in gold for connective in found(document) for part in connective]
    assert (len(gold), sum(len(d.annotations) for d in gold)) == (documents, connectives)
    assert all(part == part.strip() != "" for part in parts)
