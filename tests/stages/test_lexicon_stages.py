"""`project`, `count` and `induce` on made corpora, against brute force."""

import random
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

import pytest

from bitexts import LINKED, Pair, shard, written
from discproj_spark.engine.data_files import write_file
from discproj_spark.engine.shards import Input, with_pair_ids
from discproj_spark.engine.stage import Job
from discproj_spark.engine.store import State, StoredTable
from discproj_spark.files.location import Location
from discproj_spark.lexicon.counts import DICE_SCALE
from discproj_spark.lexicon.settings import CountSettings, InductionSettings
from discproj_spark.schemas import tables
from discproj_spark.stages.count import FIELDS, count, summed
from discproj_spark.stages.induce import induce
from discproj_spark.stages.project import project_shard


def random_corpus(seed):
    """Distinct pairs, and copies of the first fifty."""
    draw, pairs = random.Random(seed), []
    for number in range(300):
        words = draw.choices("abcd", k=draw.randint(1, 7))
        links = {(draw.randrange(6), draw.randrange(len(words))) for _ in range(draw.randint(0, 6))}
        candidates = draw.sample([(0,), (1, 2), (3, 5), (4,)], draw.randint(0, 3))
        verdicts = {tokens: draw.random() < 0.7 for tokens in candidates}
        pairs.append(Pair(f"u v w x y z {number}", " ".join(words), links, verdicts))
    return pairs + pairs[:50]


@pytest.fixture
def run(spark, tmp_path_factory):
    """A function from pairs to the rows of the tables that `count` and `induce` write."""

    def stored(name, shards):
        table = StoredTable(Location.of(tmp_path_factory.mktemp("tables")), tables()[name])
        files = [write_file(rows, table.location, shard) for shard, rows in shards.items()]
        size = sum(map(len, shards.values()))
        table.commit(files, State(stamp="s", started=0, shards=list(filter(None, shards))))
        assert table.rows == size
        return Input(table, list(shards))

    def run(pairs, size=1000, stages=(count, induce), **settings):
        shards = {str(n): shard(pairs[n : n + size], n) for n in range(0, len(pairs), size)}
        for made in shards.values():
            rows, ids = project_shard(*map(made.get, LINKED)), made["pairs"]["pair_id"]
            made["projections"] = with_pair_ids(rows, ids, tables()["projections"])
        inputs = {name: stored(name, {n: s[name] for n, s in shards.items()}) for name in made}
        defaults = {"count": CountSettings(), "induction": InductionSettings(), "lexicon": None}
        defaults["lang"] = "gsw"  # which the transformer does not know
        job, found = Job(lambda: spark, SimpleNamespace(**defaults | settings), {}), {}
        for stage in stages:
            result = stage.function(job, *map(inputs.get, stage.reads))
            results = result if len(stage.writes) > 1 else [result]
            for name, rows in zip(stage.writes, results, strict=True):
                table = tables()[name].conformed(rows)
                inputs[name] = stored(name, {None: table})
                found[name] = {
                    row["form"]: row for row in table.to_pylist(maps_as_pydicts="strict")
                }
        return found

    return run


def occurrences(form, words):
    """Each start of the first part, with every later part at its nearest place after a gap."""
    first, *later = (part.split() for part in form.split(" … "))

    def places(part, start):
        spans = (range(i, i + len(part)) for i in range(start, len(words)))
        return [list(span) for span in spans if words[span.start : span.stop] == part]

    for tokens in places(first, 0):
        for part in later:
            found = places(part, tokens[-1] + 2) if tokens else []
            tokens = tokens + found[0] if found else []
        if tokens:
            yield set(tokens)


def brute_force(form, corpus):
    """The paper's statistics count every pair, and translations only distinct ones."""
    projected, total, overlaps, translations = 0, 0, [], set()
    for pair in corpus:
        tagged = [set(tokens) for tokens, accepted in pair.candidates.items() if accepted]
        words = pair.target.split()
        reached = (sorted({t for s, t in pair.links if s in each}) for each in tagged)
        projected += sum(written(words, tokens) == form for tokens in reached if tokens)
        for tokens in occurrences(form, words):
            english = {s for s, t in pair.links if t in tokens}
            scores = [Fraction(2 * len(english & c), len(english) + len(c)) for c in tagged]
            total += 1
            overlaps += [max(scores)] if any(scores) else []
            if any(
                english and all((s in c) == (t in tokens) for s, t in pair.links) for c in tagged
            ):
                translations.add((pair.english, min(tokens)))
    return projected, total, len(overlaps), sum(overlaps) * DICE_SCALE, len(translations)


def test_the_statistics_equal_a_brute_force_count_with_any_shards(run):
    corpus = random_corpus(seed=1)
    one, four = (run(corpus, size, [count])["candidate_counts"] for size in (1000, 90))
    assert one == four
    assert {"a", "a b", "a … b"} <= one.keys()
    names = "projected", "total", "aligned", "dice_sum", "translations"
    for form, row in one.items():
        assert tuple(map(row.get, names)) == brute_force(form, corpus), form


def pairs(times, english, target, links, candidates):
    """Each goes on with a word of its own, on both sides."""
    last = len(english.split()), len(target.split())
    for word in (f"{letter}{english[0]}" for letter in "abcdefghijklmnopqrst"[:times]):
        yield Pair(f"{english} {word}", f"{target} {word}", [*links, last], candidates)


def test_the_papers_statistics_do_without_our_connectives_and_collocations(run):
    because = Pair("because", "parce que", [(0, 0), (0, 1)], {(0,): True}, collocations=[(0, 1)])
    firstly = Pair("firstly", "primo", [(0, 0)], {(0,): True})
    rows = run([because, firstly], stages=[count])["candidate_counts"]
    found = {
        form: (row["projected"], row["aligned"], row["translations"]) for form, row in rows.items()
    }
    assert found == {
        "parce": (1, 1, 0),
        "que": (0, 0, 0),
        "parce que": (0, 1, 1),
        "primo": (0, 0, 1),
    }


def test_induction_gives_whole_readable_entries_and_says_why_not(run, tmp_path):
    corpus = [
        # The aligner links "indeed" to "Tat" alone.
        *pairs(12, "Indeed", "In der Tat", [(0, 2)], {(0,): True}),
        *pairs(9, "the deed", "die Tat", [(0, 0), (1, 1)], {}),
        *pairs(15, "Moreover", "Außerdem", [(0, 0)], {(0,): True}),
        *pairs(10, "thanks to", "dank", [(0, 0)], {}),
        *[Pair("Because x", "Zufall x", [(0, 0), (1, 1)], {(0,): True})] * 20,
        *[Pair("in the house", "in der Villa", [(0, 0), (1, 1), (2, 2)], {})] * 3000,
    ]
    (given := tmp_path / "list.txt").write_text("außerdem\nweil\n", encoding="utf-8")
    found = run(corpus, lexicon=str(given))
    stats, entries = found["candidate_stats"], found["entries"]
    assert list(entries) == ["ausserdem", "in der tat", "dank"]
    assert (stats["tat"]["rule"], stats["tat"]["entry"]) == ("fragment", "in der tat")
    # Repeats count for the paper's list, and a cue does not.
    assert {form for form, row in stats.items() if not row["paper_rule"]} == {"ausserdem", "zufall"}
    assert (stats["zufall"]["aligned"], stats["zufall"]["rule"]) == (20, "min_translations")
    assert (entries["dank"]["aligned"], entries["dank"]["counterparts"]) == (0, {"thanks to": 10})
    assert [each["in_list"] for each in entries.values()] == [True, False, False]
    expected = {"connective": "in der Tat", "total": 12, "syntax": "adverbial"}
    expected |= {"senses": {"Expansion": 0.92}, "position": "sentence-initial"}
    assert {name: entries["in der tat"][name] for name in expected} == expected
    shown = Counter(each["target_text"] for each in entries["in der tat"]["examples"])
    assert [text[:10] for text in shown] == ["In der Tat"] * 3


def test_an_entry_is_counted_and_shown_only_outside_longer_entries(run):
    corpus = [
        *pairs(12, "Moreover", "Кроме того", [(0, 0)], {(0,): True}),
        *pairs(4, "except", "кроме", [(0, 0)], {}),
        *pairs(10, "Indeed", "В самом деле", [(0, 2)], {(0,): True}),
    ]
    found = run(corpus, lang="ru", induction=InductionSettings(min_confidence=0))
    short, stats = found["entries"]["кроме"], found["candidate_stats"]
    assert (stats["кроме"]["total"], short["total"], short["aligned"]) == (16, 4, 0)
    assert short["counterparts"] == {"except": 4}
    assert [each["source_text"][:6] for each in short["examples"]] == ["except"] * 3
    assert found["entries"]["кроме того"]["total"] == 12
    assert (stats["деле"]["rule"], "деле" in found["entries"]) == ("fragment", False)


def test_the_most_proposed_candidates_are_counted_and_an_empty_lexicon_is_explained(run, caplog):
    corpus = [Pair("so", word, [(0, 0)], {(0,): True}) for word in "bbcca"]
    found = run(corpus, count=CountSettings(max_candidates=1))
    assert (list(found["candidate_counts"]), found["entries"]) == (["b"], {})
    assert "The lexicon is empty" in caplog.text


def test_a_corpus_with_no_connective_gives_empty_tables(run, caplog):
    assert not any(run([Pair("x", "y", [(0, 0)], {})]).values())
    assert "no English connective is linked" in caplog.text


def test_the_examples_of_many_shards_do_not_overflow(spark):
    total, examples = map(FIELDS.index, ("total", "examples"))
    rows = [
        (field, 0, "a", value + n)
        for n in range(3)
        for field, value in [(total, 1), (examples, 2**62)]
    ]
    tallies = spark.createDataFrame(rows, "field int, form int, key string, value long")
    assert {row.field: row.value for row in summed(tallies).collect()} == {
        total: 6,
        examples: 2**62,
    }
