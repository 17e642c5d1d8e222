"""Files that would pass for a corpus and give wrong pairs. Those in cases/ are model-written."""

import json
import logging
import shutil
import zipfile
from pathlib import Path

import pytest

from discproj_spark.corpus.reading import read_shards
from discproj_spark.errors import InputError
from discproj_spark.formats.parallel.records import Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import Corpus, Limits

CASES = Path(__file__).parents[1] / "cases"
FRENCH = [
    "Nous sommes restés à la maison parce qu'il pleuvait depuis le matin.",
    "Cependant, les enfants ont voulu sortir pour jouer dans le jardin.",
    "Le conseil a décidé de construire un nouveau pont sur la rivière.",
]


def outcomes(found):
    return [(row.source, row.target) if isinstance(row, Pair) else row.reason for row in found]


def save(write, name, english, other, lang="de"):
    sides = {"source": (f"{name}.en", english), "target": (f"{name}.{lang}", other)}
    return {side: write(file, "\n".join(lines)) for side, (file, lines) in sides.items()}


def shards(*corpora, size=2500):
    return list(read_shards([Corpus(**corpus) for corpus in corpora], "de", Limits(), size))


STAY = ("We stay here.", "Wir bleiben hier.")
RAINS = ("It rains but we go.", "Es regnet aber wir gehen.")
RAINED = ("We stayed at home because it rained.", "Wir blieben zu Hause, weil es regnete.")


@pytest.mark.parametrize(
    ("name", "count", "expected"),
    [
        ("stray-tab.tsv", 5, {4: Reason.MALFORMED}),
        ("separator-in-text.txt", 3, {1: ("the cat", "die Katze"), 2: Reason.MALFORMED}),
        ("url-columns.tsv", 4, {0: ("Contact", "Kontakt")}),
        ("unknown-header.csv", 3, {0: ("But we stay here.", "Aber wir bleiben hier.")}),
        ("row-like-a-header.tsv", 6, {3: ("German", "Deutsch")}),
        ("nested.jsonl", 2, {1: ("But the others stayed.", "Aber die anderen blieben.")}),
        ("null-marker.tsv", 3, {1: Reason.MISSING, 2: Reason.MISSING}),
        ("three-letter", 1, {0: ("But we stay.", "Aber wir bleiben.")}),
        ("line-break.tmx", 1, {0: RAINS}),
        ("control-character.tmx", 3, {0: STAY, 1: Reason.MALFORMED, 2: STAY}),
        ("title-columns.tsv", 6, {0: RAINED}),
        ("instruction.jsonl", 6, {0: RAINED}),
        ("header-input-output.csv", 6, {0: RAINED}),
        ("null-words.tsv", 12, dict.fromkeys(range(6, 12), Reason.MISSING)),
        ("inline-codes.tmx", 4, dict.fromkeys(range(4), RAINS)),
        ("entity.tmx", 3, {1: ("Why not?", "Warum nicht?"), 2: STAY}),
    ],
)
def test_each_row_is_read_rightly_or_rejected(rows, name, count, expected):
    found = outcomes(rows(path=str(CASES / name)))
    assert len(found) == count
    assert {index: found[index] for index in expected} == expected
    assert all(isinstance(found[i], tuple) for i in range(count) if i not in expected)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"path": "one-text-column.csv"}, "cannot tell the columns.*`columns`"),
        ({"path": "language-lists.jsonl"}, r"no list. The columns are: 1 id 'row 0'"),
        ({"path": "nested-turns.json"}, "3 conversation"),
        ({"source": "s-tags.en", "target": "s-tags.de"}, "is text in tags"),
        ({"path": "job.xlf"}, "is XLIFF"),
        ({"path": "sgml"}, "is SGML"),
        ({"source": "sgml/demo-src.en.sgm", "target": "sgml/demo-ref.de.sgm"}, "is SGML"),
        ({"path": "mixed-folder"}, r"b\.de has no counterpart in en"),
    ],
)
def test_what_cannot_be_read_rightly_stops(rows, files, message):
    with pytest.raises(InputError, match=message):
        rows(**{key: str(CASES / name) for key, name in files.items()})


def test_vowel_signs_are_no_tokens(rows):
    assert [type(row) for row in rows("ta", path=str(CASES / "tamil.tsv"))] == [Pair, Pair]


def test_each_file_of_a_folder_is_read_or_named(tmp_path, caplog):
    shutil.copytree(CASES / "mixed-folder", tmp_path / "m", ignore=shutil.ignore_patterns("b.de"))
    blocks = [block for shard in shards({"path": str(tmp_path / "m")}) for block in shard]
    assert [(b.corpus.name, len(b.pairs)) for b in blocks] == [
        ("m/a", 5),
        ("m/c_en", 5),
        ("m/d", 5),
    ]
    assert "Not read: e.txt, g.json." in caplog.text


@pytest.mark.parametrize(
    ("english", "other", "stranger"),
    [
        ("c.en.tc", "c.de.tc", "c.ids"),
        ("E.de-en.en", "E.de-en.de", "E.de-en.xml"),
        ("train.en-de.en", "train.en-de.de", "train.en-de.ids"),
        ("English/a.txt", "German/a.txt", "French/a.txt"),
        ("en/tour_de_france.txt", "de/tour_de_france.txt", "README"),
        ("dev.eng_Latn", "dev.deu_Latn", "dev.fra_Latn"),
    ],
)
def test_files_pair_up_by_their_languages(rows, write, tmp_path, english, other, stranger):
    write(english, "a"), write(other, "A"), write(stranger, "x")
    assert outcomes(rows(path=str(tmp_path))) == [("a", "A")]


def test_a_folder_of_translations_holds_no_more_than_that_of_originals(rows, write, tmp_path):
    write("one/a.txt", "a"), write("two/a.txt", "A"), write("two/b.txt", "B")
    with pytest.raises(InputError, match=r"b\.txt has no counterpart"):
        rows(source=str(tmp_path / "one"), target=str(tmp_path / "two"))


@pytest.mark.parametrize(("lang", "word"), [("pt_br", "trem"), ("pt-PT", "comboio")])
def test_a_region_picks_among_variants(rows, write, tmp_path, lang, word):
    texts = {"en": "train", "pt_pt": "comboio", "pt_br": "trem"}
    for code, text in texts.items():
        write(f"opus/T.en-pt_br.{code}", text)
    variants = "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in texts.items())
    memory = write("c.tmx", f"<tmx><body><tu>{variants}</tu></body></tmx>")
    for path in (str(tmp_path / "opus"), memory, write("c.jsonl", json.dumps(texts))):
        assert outcomes(rows(lang, path=path)) == [("train", word)]


def test_a_workbook_is_a_table(rows, tmp_path, caplog):
    caplog.set_level(logging.INFO, "discproj_spark")
    cells = [["My corpus"], ["Deutsch", "English", "year"], [*STAY[::-1], 1999]]
    typed = {str: '"string"><text:p>{}</text:p>', int: '"float" office:value="{}">'}
    cell = "<table:table-cell office:value-type={}</table:table-cell>".format
    body = "".join(
        f"<table:table-row>{''.join(cell(typed[type(v)].format(v)) for v in row)}</table:table-row>"
        for row in cells
    )
    with zipfile.ZipFile(tmp_path / "c.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="One">{body}</table:table>')
    for name in (tmp_path / "c.ods", shutil.copy(tmp_path / "c.ods", tmp_path / "c.csv")):
        assert rows(path=str(name)) == [Pair(3, *STAY, {"year": "1999"})]
    assert "English is in English, and de in Deutsch; line 2 is the header" in caplog.text


def test_a_narrow_row_is_kept_only_if_nothing_has_moved(rows, write):
    saved = "id\ten\tde\tscore\n1\tYes\tJa\t0.9\n2\tNo\tNein\nWell\tNun\t0.7\nid\ten\tde\tscore\n"
    found = outcomes(rows(path=write("c.tsv", saved)))
    assert found == [("Yes", "Ja"), ("No", "Nein"), Reason.MALFORMED, Reason.MARKUP]


def test_a_wrong_language_stops(rows, write, sample):
    english, german = (side[:30] for side in sample)
    with pytest.raises(InputError, match=r"the French side looks German in 30 pairs.*--lang"):
        rows("fr", **save(write, "a", english, german))
    with pytest.raises(InputError, match="the English side looks French"):
        rows(**save(write, "a", FRENCH, german[:3]))
    with pytest.raises(InputError, match=r"b\.fr.*the German side looks French"):
        shards(save(write, "a", english, german), save(write, "b", english[:6], FRENCH * 2, "fr"))


def test_a_language_that_the_identifier_lacks_is_refused_only_if_swapped(rows, write, sample):
    english, german = (side[:30] for side in sample)
    assert len(rows("gsw", **save(write, "a", english, german))) == 30
    with pytest.raises(InputError, match=r"English side looks German.*give English as `source`"):
        rows("gsw", **save(write, "a", german, english))


def test_an_unknown_language_that_looks_like_english_is_read(rows, write, sample):
    english = sample[0][:30]
    scots = [line.replace(" not ", " no ").replace(" to ", " tae ") for line in english]
    assert len(rows("sco", **save(write, "a", english, scots, "sco"))) == 30


def test_a_language_that_the_identifier_takes_for_its_neighbour_is_read(rows, write, sample):
    northern_sotho = [
        "Re dutše ka gae ka gobane pula e be e na go tloga mesong.",
        "Le ge go le bjalo, bana ba be ba nyaka go yo bapala ka ntle ga ntlo.",
        "Mmušo o boletše gore o tla aga leporogo le lefsa godimo ga noka.",
        "Batho ba bantši ba tlile kopanong eupša ga se ba hwetša dikarabo.",
    ]
    found = rows("nso", **save(write, "a", sample[0][:40], northern_sotho * 10, "nso"))
    assert [type(row) for row in found] == [Pair] * 40


def documents(write, sample, size, change=lambda number, english, german: (english, german)):
    for number in range(600 // size):
        sides = (side[number * size : (number + 1) * size] for side in sample)
        files = save(write, f"d/{number:03}", *change(number, *sides))
    return {"path": str(Path(files["source"]).parent)}


def test_swapped_sides_are_seen_in_tiny_files(rows, write, sample):
    with pytest.raises(InputError, match="look swapped"):
        rows(**documents(write, sample, 2, lambda _, english, german: (german, english)))


def test_one_swapped_file_among_many_is_rejected(rows, write, sample, caplog):
    found = rows(**documents(write, sample, 20, lambda n, *sides: sides[:: -1 if n == 7 else 1]))
    rejected = {i: row.reason for i, row in enumerate(found) if isinstance(row, Rejection)}
    assert rejected == dict.fromkeys(range(140, 160), Reason.LANGUAGE)
    assert "007.de: the sides look swapped in 20 pairs between lines 1 and 20" in caplog.text


def test_shifted_sides_are_seen_in_small_files(rows, write, sample):
    found = rows(**documents(write, sample, 20, lambda _, en, de: (en, de[1:] + de[:1])))
    assert outcomes(found).count(Reason.DRIFT) > 500


@pytest.mark.parametrize(("size", "part"), [(3, 3), (300, 300), (300, 50)])
def test_one_corpus_under_two_names_stops(write, sample, size, part):
    english, german = (side[:size] for side in sample)
    table = write("b.tsv", "".join(map("{}\t{}\n".format, english[:part], german)))
    with pytest.raises(
        InputError, match=r"corpus [ab] are also in [ab], so each would count twice"
    ):
        shards(save(write, "a", english, german), {"path": table})


def test_corpora_may_share_some_pairs(write, sample):
    one, other = ([side[start : start + 100] for side in sample] for start in (0, 50))
    assert len(shards(save(write, "a", *one), save(write, "b", *other))) == 2


def test_small_files_share_shards_and_a_removed_one_moves_no_other(write, sample):
    corpus = documents(write, sample, 5)

    def groups():
        return {tuple(block.corpus.name for block in shard) for shard in shards(corpus, size=50)}

    before = groups()
    assert 4 < len(before) < 30
    gone = max(before, key=len)[0]
    for file in Path(corpus["path"]).parent.glob(f"{gone}.*"):
        file.unlink()
    assert before - groups() == {max(before, key=len)}
