import csv
import io
import json
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection

PAIRS = [
    ('She said "no, and that was the end.', 'Sie sagte "nein, und das war das Ende.'),
    ('"It is late."', '"Es ist spät."'),
    ("They left; we stayed <here> & there.", "Sie gingen; wir blieben <hier> & dort."),
]


def delimited(rows, delimiter, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def tmx(units):
    return f'<tmx version="1.4"><header/><body>{"".join(units)}</body></tmx>'


def unit(**texts):
    variants = (
        f'<tuv xml:lang="{lang.replace("_", "-")}"><seg>{text}</seg></tuv>'
        for lang, text in texts.items()
    )
    return f"<tu>{''.join(variants)}</tu>"


def parquet(records):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), content)
    return content.getvalue()


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


FORMATS = {
    "c.tsv": lambda pairs: "".join(f"{en}\t{de}\n" for en, de in pairs),
    "c.txt": lambda pairs: "".join(f"{en} ||| {de}\n" for en, de in pairs),
    "c.csv": lambda pairs: delimited(pairs, ","),
    "c.tmx": lambda pairs: tmx(unit(de=escape(de), en=escape(en)) for en, de in pairs),
    "c.jsonl": lambda pairs: jsonl({"de": de, "en": en} for en, de in pairs),
    "hub.jsonl": lambda pairs: jsonl({"translation": {"de": de, "en": en}} for en, de in pairs),
    "c.parquet": lambda pairs: parquet([{"source": en, "target": de} for en, de in pairs]),
    "hub.parquet": lambda pairs: parquet([{"translation": {"de": d, "en": e}} for e, d in pairs]),
}


def texts(found):
    return [(row.source, row.target) for row in found]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_rows(rows, write, name):
    expected = [Pair(line, *pair, {}) for line, pair in enumerate(PAIRS, 1)]
    assert rows(path=write(name, FORMATS[name](PAIRS))) == expected


words = st.lists(st.text("aßé<>'\",;.\\", min_size=1, max_size=4), min_size=1, max_size=5)
phrases = words.map(" ".join)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(phrases, phrases), min_size=1, max_size=9))
def test_any_pairs_survive_every_format(rows, middles):
    numbered = zip("abcdefghi", middles, strict=False)
    pairs = [(f"{a} the {en} end", f"{a} das {de} Ende") for a, (en, de) in numbered]
    with tempfile.TemporaryDirectory() as folder:
        for name, save in FORMATS.items():
            content = save(pairs)
            Path(folder, name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
            assert texts(rows(path=f"{folder}/{name}", check_drift=False)) == pairs, name


@pytest.mark.parametrize(
    "saved",
    [
        "en\tde\n" + FORMATS["c.tsv"](PAIRS),
        "\ufeffMy corpus\t\r\n\t\r\n English \tDeutsch\r\n" + FORMATS["c.tsv"](PAIRS) + "\t\r\n",
        "en text\tde text\n" + FORMATS["c.tsv"](PAIRS),
        "source_text\ttarget_text\n" + FORMATS["c.tsv"](PAIRS),
        "Original\tGerman\n" + FORMATS["c.tsv"](PAIRS),
        "Exported\tyesterday\nde-DE\ten-GB\n" + "".join(f"{de}\t{en}\n" for en, de in PAIRS),
        "".join(f"{de}\t{en}\n" for en, de in PAIRS),
        "".join(f"0.9\t{en}\t17\t{de}\n" for en, de in PAIRS),
        delimited(PAIRS, "\t"),
        delimited(PAIRS, "\t").replace("She said", "She\tsaid"),
        delimited([("en", "de"), *PAIRS], "\t", quoting=csv.QUOTE_ALL),
        delimited([("en", "de"), *PAIRS], ";"),
        delimited([("English (US)", "German (Germany)"), *PAIRS], "\t").encode("utf-16"),
        delimited([("eng_Latn", "deu_Latn"), *PAIRS], ",", lineterminator="\r"),
        delimited([("sentence1", "sentence2"), *PAIRS], "\t"),
        delimited([("Nr", "Satz", "Übersetzung"), *((7, *pair) for pair in PAIRS)], ";"),
        "".join(f"Anna Roe\t{de}\t{en}\n" for en, de in PAIRS),
        "en_url\tde_url\ten\tde\n" + "".join(f"a/b\ta/c\t{en}\t{de}\n" for en, de in PAIRS),
    ],
)
def test_tables_as_people_save_them(rows, write, saved):
    assert texts(rows(path=write("c.tsv", saved))) == PAIRS


@pytest.mark.parametrize("broken", [(0,), (1,), (0, 1)])
def test_a_spreadsheet_cell_may_span_lines(rows, write, broken):
    first = [
        text.replace(", ", ",\n\n") if i in broken else text for i, text in enumerate(PAIRS[0])
    ]
    found = rows(path=write("c.tsv", delimited([first, *PAIRS * 2], "\t")))
    assert texts(found) == [PAIRS[0], *PAIRS * 2]
    assert [pair.line for pair in found[:2]] == [1, 2 + 2 * len(broken)]


def test_a_quotation_over_several_rows_joins_none(rows, write):
    pairs = [('"We stay.', '"Wir bleiben.'), ("It rains.", "Es regnet."), ('So."', 'Also."')]
    assert texts(rows(path=write("c.tsv", FORMATS["c.tsv"](pairs)))) == pairs


def test_further_columns_are_metadata(rows, write):
    saved = "Doc ID\tde\ten\torig_lang\tnote\t\nd1\tJa\tYes\tDE\t\tx\n"
    metadata = {"document": "d1", "original_language": "de", "column_6": "x"}
    assert rows(path=write("c.tsv", saved)) == [Pair(2, "Yes", "Ja", metadata)]


def test_europarl_tsv_has_its_texts_in_the_order_of_its_name(rows, write):
    saved = "Guten Tag\tGood day\tep-09-01-12\t1\t4\tA Roe\tDE\t\n"
    [pair] = rows(path=write("europarl-v10.de-en.tsv", saved))
    assert (pair.source, pair.target) == ("Good day", "Guten Tag")
    assert {"document": "ep-09-01-12", "original_language": "de"}.items() <= pair.metadata.items()


@pytest.mark.parametrize("pairs", [PAIRS, PAIRS[:1]])
@pytest.mark.parametrize("line", ["{de}\t{en}\tep-09-01-12\t1\t4\tRoe\tEN", "en\tde\t{en}\t{de}"])
def test_a_language_in_the_metadata_makes_no_header(rows, write, line, pairs):
    saved = "".join(line.format(en=en, de=de) + "\n" for en, de in pairs)
    assert texts(rows(path=write("c.tsv", saved))) == pairs


@pytest.mark.parametrize(
    ("lang", "short"),
    [("fr", ("In fact", "En fait")), ("it", ("It is", "Sì")), ("no", ("No.", "Nei."))],
)
def test_a_short_sentence_makes_no_header(rows, write, lang, short):
    pairs = [*PAIRS, short, *PAIRS]
    for saved in (pairs, pairs[3:]):
        path = write("c.tsv", FORMATS["c.tsv"](saved))
        assert texts(rows(lang, path=path, check_languages=False)) == saved


def test_columns_can_be_named_or_numbered(rows, write):
    path = write("c.tsv", "a\tb\tc\nOui\tJa\tYes\n")
    assert texts(rows(path=path, columns=["c", "b"])) == [("Yes", "Ja")]
    assert texts(rows(path=path, columns=[3, 1]))[1] == ("Yes", "Oui")
    with pytest.raises(InputError, match=r"cannot tell the columns.*3  .c."):
        rows(path=path, columns=[4, 1])


def test_bad_rows_are_rejected_one_by_one(rows, write):
    assert rows(path=write("c.tsv", "a\tA\n\nb\nc\t\nd\tD\n"))[1:4] == [
        Rejection(2, Reason.EMPTY),
        Rejection(3, Reason.MISSING),
        Rejection(4, Reason.EMPTY),
    ]
    saved = '{"en": "a\\ud800", "de": "A"}\n{"en": \n{"en": "b", "de": null}\n' + "[" * 5000
    assert rows(path=write("c.jsonl", saved)) == [
        Pair(1, "a", "A", {}),
        Rejection(2, Reason.MALFORMED),
        Rejection(3, Reason.MISSING),
        Rejection(4, Reason.MALFORMED),
    ]


@pytest.mark.parametrize(
    ("name", "saved", "message"),
    [
        ("c.txt", "Only one side.\nAnd no more.\n", "has one column"),
        ("c.tsv", "en\tfr\nGood day\tBon jour\n", "columns for en and de"),
        ("c.tsv", "English\tFrench\nGood day\tBon jour\n", "columns for en and de"),
        ("c.tsv", "de\tspeaker\nGuten Tag!\tRoe\n", "columns for en and de"),
        ("c.csv", 'a,A\n"b,B\nc,C\n', "line 2"),
        ("c.jsonl", "no JSON\n", "not JSON Lines"),
        ("c.parquet", "PAR1", "not a whole Parquet"),
        ("c.tmx", "<tmx><body><tu>", "not well-formed"),
    ],
)
def test_unusable_files_are_named(rows, write, name, saved, message):
    with pytest.raises(InputError, match=message):
        rows(path=write(name, saved))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tmx_with_regions_codes_and_a_missing_side(rows, write, encoding):
    marked = 'a <bpt i="1">&lt;b&gt;</bpt>bold<ept i="1">&lt;/b&gt;</ept> <hi>word</hi><ph>%s</ph>.'
    units = [unit(EN_GB=marked, fr="un mot", de_DE="ein kühnes Wort."), unit(en="alone")]
    saved = f'<?xml version="1.0" encoding="{encoding}"?>{tmx(units)}'.encode(encoding)
    assert rows(path=write("c.tmx", saved)) == [
        Pair(1, "a bold word.", "ein kühnes Wort.", {}),
        Rejection(2, Reason.MISSING),
    ]


def test_tmx_fetches_no_entity(rows, write):
    secret = write("secret.txt", "SECRET")
    doctype = f'<!DOCTYPE tmx SYSTEM "missing.dtd" [<!ENTITY x SYSTEM "file://{secret}">]>'
    path = write("c.tmx", doctype + tmx([unit(en="a &x;", de="A")]))
    assert rows(path=path) == [Rejection(1, Reason.MALFORMED)]


def test_europarlextract_gives_the_same_pairs_in_both_its_formats(rows, data):
    stem = data / "formats" / "tmx-tab" / "parallel_en-de"
    markup, *pairs = rows(path=f"{stem}.tab.gz")
    assert markup.reason == Reason.MARKUP
    assert texts(pairs) == texts(rows(path=f"{stem}.tmx.gz"))
    assert [pair.metadata["original_language"] for pair in pairs] == ["en"] * 3
