import csv
import io
import json
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from xlsxwriter import Workbook

from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.lists import read_lexicon, read_list
from discproj_spark.formats.spreadsheet import escape_cell, unescape_cell
from discproj_spark.publish.lexicon_files import lexicon_meta, lexicon_tsv, lexicon_xml
from discproj_spark.text.entry import Entry, Example
from discproj_spark.text.senses import SENSES, canonical_sense

CASES = Path(__file__).parents[1] / "cases"
CAUSE, CONTRAST = "Contingency.Cause.Reason", "Comparison.Contrast"
ENTRY = Entry(
    connective="dadurch, daß",
    id="c1",
    total=40,
    aligned=20,
    mean_dice=0.85,
    connective_rate=0.7,
    ambiguous=True,
    syntax=("subordinator",),
    position="medial",
    senses={CAUSE: 0.75, CONTRAST: 0.25},
    counterparts={"because": 20},
    spellings={"dadurch, daß": 30, "dadurch, dass": 10},
    examples=(Example("c:1", '<script>"x"; =2+2', "=1+1\tund\x01 so"),),
)
ENTRIES = [ENTRY, replace(ENTRY, connective="zwar … aber", spellings={}, ambiguous=False, id="c2")]
LISTED = [
    ("dadurch, daß", ("dadurch, dass",), [CAUSE, CONTRAST], ("subordinator",), True),
    ("zwar … aber", ("zwar … aber",), [CAUSE, CONTRAST], ("subordinator",), False),
]


def listed(path):
    return [(e.connective, e.forms, [*e.senses], e.syntax, e.ambiguous) for e in read_lexicon(path)]


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter="\t"))


def forms(path):
    return [form for entry in read_lexicon(path) for form in entry.forms]


def test_our_files_read_back(write):
    assert listed(write("lexicon.tsv", lexicon_tsv(ENTRIES))) == LISTED
    assert listed(write("lexicon.xml", lexicon_xml(ENTRIES))) == LISTED


@pytest.mark.parametrize("delimiter", ";,\t")
def test_a_lexicon_saved_by_a_spreadsheet(write, delimiter):
    header, *rows = (
        [cell.replace("0.", "0,") for cell in row] for row in cells(lexicon_tsv(ENTRIES))
    )
    empty, header = [""] * len(header), [f"{name.title()} " for name in header]
    table = [
        ["Konnektoren, geprüft", *empty[1:]],
        empty,
        header,
        rows[0],
        empty,
        rows[1],
        ["Total", "80"],
    ]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(["", *row] for row in table)
    assert listed(write("lexicon.csv", "\ufeff" + saved.getvalue())) == LISTED


@pytest.mark.parametrize(
    "saved",
    [
        "Weil\nentweder ... oder\ndadurch, daß\n",
        "\ufeff# mine\r\n\r\nweil \r\nweil\r\nentweder … oder\r\ndadurch , dass # rare",
        "connective\rweil\rentweder…oder\rdadurch,\u00a0dass\r",
        '1;weil;0,5\n2;entweder ... oder;1\n3;"dadurch, dass";1\n',
        'weil,3\nentweder ... oder,1\n"dadurch, dass",2\n',
        "- weil\n- entweder ... oder\n- dadurch, dass\n",
        "Connectives\n\nconnective;n\nweil;1\nentweder ... oder;2\ndadurch, dass;3\nSum;6\n",
        "Nr\tStichwort\nk1\tweil\nk2\tentweder ... oder\nk3\tdadurch, dass\n",
        "Art;Wort\nsubj;weil\nsubj;entweder ... oder\nsubj;dadurch, dass\n",
    ],
)
def test_bare_lists(write, saved):
    assert forms(write("list.txt", saved)) == ["weil", "entweder … oder", "dadurch, dass"]


def test_spellings_of_one_word_are_one_entry(write):
    path = write("list.txt", "d’altra\nd'altra\nd ' altra\nso daß\nSo dass\n")
    assert [entry.connective for entry in read_lexicon(path)] == ["d'altra", "so daß"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "lists no connective"),
        ("connective\ttotal\n", "lists no connective"),
        ("aber, weil, denn, obwohl\n", "line 1: .* one connective"),
        ("connective\ttotal\n#NAME?\t3\n", "line 2: a spreadsheet"),
        ('weil\n"aber\ndenn\n', "line 2: .*quotes"),
        ("weil\ndafür\n".encode("cp1252"), "line 2: .*UTF-8"),
        ("weil\n".encode("utf-16-le"), "UTF-16"),
        ("1\t2\n3\t4\n", "no column of connectives"),
        ("connective\ttotal\nweil\t3\nso\tdass\t4\n", "line 3: the row has more cells"),
        ("connective\tstatus\tchecksums\nweil\tmaybe\t\n", "line 2: `status` is 'maybe'"),
        ("connective\tstatus\nweil\tkept\nda\trejectd\n", "line 3: `status` is 'rejectd'"),
        ("connective\tambiguous\tchecksums\nweil\t?\t\n", "line 2: `ambiguous`"),
        ("<dimlex><entry>", "not well-formed"),
    ],
)
def test_unusable_lexicons_are_named(write, saved, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(write("list", saved))


def test_corpus_text_stays_text(write):
    entry = replace(ENTRY, connective="=1+1", spellings={})
    content = lexicon_tsv([entry])
    row = cells(content)[1]
    assert [row[0], *row[12:14]] == ["'=1+1", "'=1+1 und so", '<script>"x"; =2+2']
    assert forms(write("lexicon.tsv", content)) == ["=1+1"]
    assert etree.fromstring(lexicon_xml([entry])).findtext(".//example") == "=1+1\tund so"


@given(st.text("'=+-@\",;a ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_an_escaped_cell_is_no_formula_and_reads_back(text):
    [[cell]] = cells(escape_cell(text).encode())
    assert cell[0] not in "=+-@"
    assert unescape_cell(cell) == text


@given(
    st.lists(
        st.from_regex(r"[=@#<\"]?[aé][a<&\"]{0,3}( … b|, c| d)?", fullmatch=True),
        min_size=1,
        unique=True,
    )
)
def test_any_headwords_read_back(headwords):
    entries = [replace(ENTRY, connective=word, spellings={}) for word in headwords]
    with tempfile.TemporaryDirectory() as folder:
        for content in (lexicon_tsv(entries), lexicon_xml(entries)):
            Path(folder, "lexicon").write_bytes(content)
            assert [entry.connective for entry in read_lexicon(f"{folder}/lexicon")] == headwords


def test_xml_fetches_no_dtd_or_entity(write):
    secret, dtd = write("secret", "secret"), write("broken.dtd", "<!NO DTD")
    saved = f"""<!DOCTYPE dimlex SYSTEM "{dtd}" [<!ENTITY x SYSTEM "file://{secret}">]>
        <dimlex><entry><orths><orth><part>weil&x;</part></orth></orths></entry></dimlex>"""
    assert forms(write("l.xml", saved)) == ["weil"]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("de.dimlex", "entweder … oder"),
        ("en.dimlex", "if … then"),
        ("it.lico", "d'altra parte"),
        ("nl.discodict", "enerzijds … anderzijds"),
        ("pt.ldm-pt", "ainda quando"),
    ],
)
def test_real_lexicons_give_every_entry_with_known_senses(data, name, form):
    path = data / "lexicons" / f"{name}.xml"
    entries = read_lexicon(path)
    repeated = {"nl.discodict": 2, "pt.ldm-pt": 2}.get(name, 0)
    assert len(entries) == len(etree.parse(path).findall("entry")) - repeated
    assert sum(bool(entry.senses) for entry in entries) > 0.8 * len(entries)
    assert not any("senses" in what for what in read_list(path).ignored)
    assert form in forms(path)


@pytest.mark.parametrize(
    ("written", "sense"),
    [
        ("CONTINGENCY:Cause:reason", CAUSE),
        ("cause-reason", CAUSE),
        ("Contingency.Cause+belief.Reason+belief", "Contingency.Cause+Belief.Reason+Belief"),
        ("negative-condition-arg2-as-negcond", "Contingency.Negative-condition.Arg2-as-negCond"),
        ("Comparison.Concession.Contra-expectation", "Comparison.Concession.Arg2-as-denier"),
        ("Comparison.Contrast.Opposition", CONTRAST),
        ("Temporal.Synchrony", "Temporal.Synchronous"),
        ("EXPANSION", "Expansion"),
        ("precedence", "Temporal.Asynchronous.Precedence"),
        ("Contingency.Conditon", "Contingency.Condition"),
        ("my own", "my own"),
    ],
)
def test_senses_get_one_spelling(written, sense):
    assert canonical_sense(written) == sense


def test_each_sense_is_its_own_spelling():
    assert list(map(canonical_sense, SENSES)) == SENSES


def test_a_table_with_headings_of_its_own():
    found = read_list(CASES / "lexicon-unknown-heading.csv")
    assert [entry.connective for entry in found.entries] == ["aber", "weil", "obwohl", "wenn"]
    assert not found.is_curated


def test_utf_16_with_its_mark():
    assert read_lexicon(CASES / "lexicon-utf16.txt")[0].connective == "außerdem"


def test_a_list_whose_every_entry_has_a_comma(write):
    path = write("list.txt", "dadurch, dass\ndamit, dass\nso, dass\n")
    assert forms(path) == ["dadurch, dass", "damit, dass", "so, dass"]


@pytest.mark.parametrize(
    "saved",
    [
        "connective\npero\nporque\ntotal\n",
        "connective,total\npero,30\nporque,20\ntotal,4\n",
        "connective,total\ntotal,50\npero,30\nporque,20\nTotal,100\n",
    ],
)
def test_the_spanish_total_is_no_sum(write, saved):
    assert sorted(forms(write("list.csv", saved))) == ["pero", "porque", "total"]


def test_an_optional_comma_gives_two_spellings(write):
    both = ["после того, как", "после того как"]
    assert forms(CASES / "lexicon-optional-comma.xml") == both
    assert forms(write("list.txt", "после того(,) как\n")) == both


def test_senses_of_other_lexicons_are_mapped():
    senses = [tuple(entry.senses) for entry in read_lexicon(CASES / "lexicon-senses.xml")]
    assert senses == [
        ("Comparison.Concession.Arg1-as-denier",),
        ("Temporal.Asynchronous.Precedence",),
    ]
    lico = ("perché", ("perché",), [CAUSE], ("subordinator",), None)
    assert listed(CASES / "lexicon-lico.xml") == [lico]


def test_senses_that_cannot_be_mapped_are_counted(write):
    found = read_list(write("list.tsv", "word\tsense\nweil\tcause; mood\naber\tmood\nda\taside\n"))
    assert [tuple(entry.senses) for entry in found.entries] == [("Contingency.Cause",), (), ()]
    assert found.ignored == ["senses outside PDTB 3, 3 in all: mood (2); aside (1)"]


def test_the_xml_counts_the_other_uses():
    root = etree.fromstring(lexicon_xml([ENTRY]))
    assert dict(root.find(".//non_conn").attrib) == {"freq": "12", "anno_N": "40"}
    assert root.findtext(".//cat") == "csu"
    assert "estimate" in root[0].text


def test_the_xml_parts_a_senses_levels_as_connective_lex_info_does():
    senses = etree.fromstring(lexicon_xml([ENTRY])).xpath("//@sense")
    assert senses == ["Contingency:Cause:Reason", "Comparison:Contrast"]


def test_a_double_click_opens_the_table():
    content = lexicon_tsv([replace(ENTRY, notes={"my, note": "a; b"})])
    assert content.startswith(b"\xef\xbb\xbfconnective\t")
    assert not re.search("[,;]", re.sub('"[^"]*"', "", content.decode()))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lexicon-opened-as-ansi.xlsx", "line 5: 'wÃ¤hrend' is 'während' in the wrong encoding"),
        ("lexicon-split-at-commas.xlsx", "line 2: the cells have slipped"),
    ],
)
def test_a_table_that_a_spreadsheet_has_damaged_stops(name, message):
    with pytest.raises(InputError, match=message):
        read_list(CASES / name)


def test_a_table_that_was_split_at_commas_alone_stops(tmp_path):
    with Workbook(tmp_path / "lexicon.xlsx") as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(lexicon_tsv(ENTRIES).decode("utf-8-sig").splitlines()):
            sheet.write_row(number, 0, line.split(","))
    with pytest.raises(InputError, match="was not split at its tabs"):
        read_list(tmp_path / "lexicon.xlsx")


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("perché", "cp1252"), ("потому что", "cp1251"), ("přestože", "cp1250"), ("für", "mac_roman")],
)
def test_a_table_that_was_opened_in_a_legacy_encoding_stops(write, word, encoding):
    content = lexicon_tsv([Entry("so"), Entry(word)]).removeprefix(b"\xef\xbb\xbf")
    with pytest.raises(InputError, match=r"line 3: .* wrong encoding"):
        read_list(write("opened.tsv", content.decode(encoding)))
    with pytest.raises(InputError, match=r"line 3: .* has lost letters"):
        read_list(write("saved.tsv", content.decode().encode("ascii", "replace")))


def test_the_xml_is_valid_for_connective_lex_info(data):
    folder = data / "formats" / "dimlex"
    two_classes = replace(ENTRY, connective="seit", syntax=("subordinator", "preposition"), id="c3")
    entries = [*ENTRIES, two_classes, Entry("ergo", id="c4")]
    root = etree.fromstring(lexicon_xml(entries))
    etree.DTD(folder / "connective-lex.dtd").assertValid(root)
    etree.strip_elements(root, "synonyms")  # which DiMLex's own DTD lacks
    etree.DTD(folder / "DimLex.dtd").assertValid(root)

    ours = json.loads(lexicon_meta("it"))
    theirs = json.loads((folder / "lico_d.meta.json").read_text("utf-8-sig"))
    assert ours.keys() == theirs.keys()
    assert all(ours[key].keys() == theirs[key].keys() for key in theirs if "Info" in key)
    assert ours["languageEnglish"] == theirs["languageEnglish"]
