"""Properties of a real tagger under random edits of its run's table."""

import random
from dataclasses import replace

import pytest

from discproj_spark.analysis.run import Run
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.lexicon.curation import kept_rows
from discproj_spark.models.curated import with_lexicon
from discproj_spark.models.storage import load_model
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.senses import SENSES
from discproj_spark.text.tokenise import tokeniser, tokeniser_name


@pytest.fixture(scope="module")
def batch(dutch_run):
    texts = Run(dutch_run).column("SELECT target_text FROM pairs ORDER BY pair_id LIMIT 1000")
    return tokeniser(tokeniser_name("nl")).batch(texts)


@pytest.fixture(scope="module")
def tags(dutch_run, batch):
    model = load_model(dutch_run / "models" / "best-induced")
    words = model.transformer.read(batch)

    class ReadOnce(Transformer):
        def read(self, *_):
            return words

    model = replace(model, transformer=ReadOnce())

    def under(table):
        found = with_lexicon(model, table).tag(batch)
        found = found.take(found.accepted)
        return set(zip(found.tokens.tuples(), found.forms, found.senses, strict=True))

    return under


def random_edit(draw, row, rows):
    """The cells to change, or None to delete the row."""
    word = row["connective"]
    return draw.choice(
        [
            None,
            {"status": "rejected"},
            {"status": "kept", "note": "seen, twice"},
            {"senses": " | ".join(draw.sample(SENSES, draw.randint(1, 3)))},
            {"syntax": "preposition | adverbial"},
            {"ambiguous": {"yes": "no", "no": "yes"}[row["ambiguous"]]},
            {"connective": f"{word} {draw.choice(['de', 'het', 'dat'])}"},
            {"connective": word.split()[-1]},
            {"connective": draw.choice(list(rows))},
            {"spellings": f"{row['spellings']} | {draw.choice(['commissie', *rows])}"},
            {"counterparts": "", "example": "Iets anders."},
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_edits_reach_their_own_entries_alone(seed, dutch_run, batch, tags, sheet, tmp_path):
    draw, rows = random.Random(seed), sheet(dutch_run / "lexicon.tsv")
    for word in draw.sample(list(rows)[:60], 6):
        cells = random_edit(draw, rows[word], rows)
        rows[word] = cells and rows[word] | cells
        rows = {key: row for key, row in rows.items() if row}
    table = sheet(tmp_path / "edited.csv", rows)

    old, new = (kept_rows(read_list(path))[0] for path in (dutch_run / "lexicon.tsv", table))
    before, after = tags(dutch_run / "lexicon.tsv"), tags(table)
    assert len(after) > 200
    by_form = {entry.form: entry for entry in new}
    assert all(sense in by_form[form].senses for _, form, sense in after if form in by_form)
    # The transformer may propose what no table has had, but nothing that was taken out.
    assert not ({form for _, form, _ in after} - by_form.keys()) & {each.form for each in old}
    assert len({entry.id for entry in new}) == len(new)

    def says(entry):
        return entry.forms, tuple(entry.senses), entry.ambiguous

    touched = set(map(says, old)) ^ set(map(says, new))
    matches = Matcher(form for forms, *_ in touched for form in forms).find(batch)
    near = set(matches.tokens.values.tolist())
    # A tag that gave way to an edited one may in turn have kept out a third.
    near |= {token for tag in before ^ after if near.intersection(tag[0]) for token in tag[0]}
    assert [tag for tag in before ^ after if near.isdisjoint(tag[0])] == []


@pytest.mark.parametrize("seed", range(5))
def test_no_edit_of_senses_stops_an_entry_being_tagged(seed, dutch_run, tags, sheet, tmp_path):
    draw, rows = random.Random(seed), sheet(dutch_run / "lexicon.tsv")
    for row in rows.values():
        row["senses"] = " | ".join(draw.sample(SENSES, draw.randint(1, 3)))
    before, after = tags(dutch_run / "lexicon.tsv"), tags(sheet(tmp_path / "edited.csv", rows))
    assert {tag[:2] for tag in after} == {tag[:2] for tag in before}
