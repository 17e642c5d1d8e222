from collections import Counter

import numpy as np
import pytest

from discproj_spark.correspondence.association import associations
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.schemas import tables
from discproj_spark.stages.match import counted_links, known_translations, matched

TABLES = "pairs", "tokens", "source_connectives", "target_connectives", "alignments"
KNOWN = [("however", "jedoch"), ("but", "aber"), ("and", "und"), ("because", "wegen")]
LINKS = dict.fromkeys(KNOWN, 50) | {("than", "als"): 8}
SENSES = dict.fromkeys(["however", "but", "jedoch", "aber"], "Comparison.Contrast")
SENSES |= dict.fromkeys(["and", "und"], "Expansion.Conjunction")
SENSES |= {"weil": "Contingency.Cause.Reason", "as": "Contingency.Cause.Reason"}


def shard(*pairs, **about):
    """`+word` is an accepted candidate, `~word` a doubtful and `-word` a rejected one.

    `0-1` is a sure link, and `0?1` a weak one.
    """
    rows = {name: [] for name in TABLES}
    for row, (english, german, links) in enumerate(pairs):
        line, tokens = 1 + row, {}
        rows["pairs"].append({"pair_id": f"c:{line}", "corpus": "c", "line": line, **about})
        for side, marked in ("source", english.split()), ("target", german.split()):
            words = [word.lstrip("+~-") for word in marked]
            ends = np.cumsum([len(word) + 1 for word in words]) - 1
            starts = ends - list(map(len, words))
            columns = {"text": " ".join(words), "words": words, "starts": starts, "ends": ends}
            tokens |= {f"{side}_{name}": value for name, value in columns.items()}
            rows[f"{side}_connectives"] += [
                {
                    "row": row,
                    "connective": word[1:],
                    "form": word[1:],
                    "tokens": [n],
                    "spans": [(starts[n], ends[n])],
                    "probability": {"+": 0.98, "~": 0.5, "-": 0.02}[word[0]],
                    "is_connective": word[0] != "-",
                    "sense": None if word[0] == "-" else SENSES.get(word[1:], "Expansion"),
                }
                for n, word in enumerate(marked)
                if word[0] in "+~-"
            ]
        posteriors = [(int(k[0]), int(k[2:]), 0.9 if k[1] == "-" else 0.05) for k in links.split()]
        rows["tokens"].append(tokens)
        rows["alignments"].append({"posteriors": posteriors})
    return [tables()[name].conformed(found) for name, found in rows.items()]


def match(shard):
    counts = [
        {"is_english": is_english, "form": form, "word": word, "times": times}
        for two, links in LINKS.items()
        for is_english, (own, other) in ((True, two), (False, two[::-1]))
        for form, word, times in ((own, other, links), (own, "", 100), ("", other, 100))
    ]
    known = known_translations(tables()["link_counts"].conformed(counts))
    columns = matched(known, MatchSettings(), "de", *shard)
    columns["pair_id"] = shard[0]["pair_id"].take(columns["row"])
    return tables()["correspondences"].conformed(columns).to_pylist()


def brief(rows):
    return [
        (r["status"], r["source_form"] or r["other_words"], r["target_form"] or r["other_words"])
        for r in rows
    ]


RAIN, REGEN = "it rains here today", "es regnet hier heute"
CASES = [
    ("+but it rains", "+doch es regnet", "0-0 1-1 2-2", [("linked", "but", "doch")]),
    ("-but it rains", "+aber es regnet", "0-0 1-1 2-2", [("linked", "but", "aber")]),
    ("-but it rains", "-aber es regnet", "0-0 1-1 2-2", []),
    ("+however , it rains", "es regnet +jedoch", "2-0 3-1",
     [("known counterpart", "however", "jedoch")]),
    ("+but it rains", "-aber es regnet", "1-1 2-2", [("known counterpart", "but", "aber")]),
    # An "and" between two years does not answer to an "und" between two clauses.
    (f"from 2008 -and 2010 we stay , {RAIN}", f"2008 bis 2010 bleiben wir +und {REGEN}",
     "1-0 3-2 4-4 5-3 7-6 8-7 9-8", [("no counterpart", None, "und")]),
    (f"+but {RAIN} +however", f"+aber {REGEN}", "0-0 1-1 2-2 3-3 4-4",
     [("linked", "but", "aber"), ("no counterpart", "however", None)]),
    ("+because it rains", "Wegen Regen", "0-0 2-1", [("other wording", "because", "wegen")]),
    ("+because rain falls", "wegen Regen fällt", "1-1 2-2",
     [("other wording", "because", "wegen")]),
    # The rest of the corpus does not bear this link out.
    (f"+because {RAIN}", f"tja {REGEN}", "0-0 1-1 2-2 3-3 4-4", [("unresolved", "because", None)]),
    (f"~and {RAIN}", REGEN, "1-0 2-1 3-2 4-3", [("unresolved", "and", None)]),
    ("~because it rains", "Wegen Regen", "0-0 2-1", [("unresolved", "because", None)]),
    ("~but it rains", "-aber es regnet", "1-1 2-2", [("unresolved", "but", None)]),
    # A loose tie is too little for other wording, and too much for no counterpart.
    (f"than {RAIN}", f"+als {REGEN}", "0-0 1-1 2-2 3-3 4-4", [("unresolved", None, "als")]),
    (RAIN, f"+aber {REGEN}", "0-1 1-2 2-3 3-4", [("no counterpart", None, "aber")]),
    # Words that the corpus does not tie need one slot and one class of sense.
    (f"+as {RAIN}", f"+weil {REGEN}", "1-1 2-2 3-3 4-4", [("known counterpart", "as", "weil")]),
    (f"+but {RAIN}", f"+weil {REGEN}", "1-1 2-2 3-3 4-4",
     [("unresolved", "but", None), ("unresolved", None, "weil")]),
    ("+however it rains", "+jedoch", "",
     [("suspect pair", "however", None), ("suspect pair", None, "jedoch")]),
    (f"we stay , +however {RAIN}", f"+jedoch bleiben wir , {REGEN} +jedoch",
     "0-2 1-1 4-4 5-5 6-6 7-7",
     [("known counterpart", "however", "jedoch"), ("no counterpart", None, "jedoch")]),
]  # fmt: skip


@pytest.mark.parametrize(("english", "german", "links", "expected"), CASES)
def test_statuses(english, german, links, expected):
    assert brief(match(shard((english, german, links)))) == expected


@pytest.mark.parametrize(
    ("english", "german", "is_matched"), [("but", "aber", True), ("because", "wegen", False)]
)
def test_only_a_contrast_is_matched_across_clauses(english, german, is_matched, monkeypatch):
    monkeypatch.setitem(SENSES, "because", "Contingency")
    monkeypatch.setitem(SENSES, "wegen", "Contingency")
    texts = f"+{english} we stay , {RAIN}", f"wir bleiben , es regnet hier +{german} heute"
    found = match(shard((*texts, "1-0 2-1 4-3 5-4 6-5 7-7")))
    assert (found[0]["status"] == "known counterpart") == is_matched


def test_pairs_of_one_shard_do_not_sway_each_other():
    found = match(shard(*(case[:3] for case in CASES)))
    assert brief(found) == [row for case in CASES for row in case[3]]


@pytest.mark.parametrize(
    ("original", "shifts"),
    [("en", ["dropped", "added"]), ("de", ["added", "dropped"]), ("fr", [None, None])],
)
def test_dropped_and_added_need_the_original(original, shifts):
    pairs = (f"+and {RAIN}", REGEN, "1-0 2-1 3-2 4-3"), (RAIN, f"+und {REGEN}", "0-1 1-2 2-3 3-4")
    found = match(shard(*pairs, original_language=original))
    assert [row["side"] for row in found] == ["English only", "German only"]
    assert [row["shift"] for row in found] == shifts


SPLIT = [
    (f"we stay home , +but {RAIN}", "wir bleiben daheim", "0-0 1-1 2-2"),
    (
        "so we read a good book",
        f"+aber {REGEN} noch . wir lesen ein gutes Buch",
        "1-7 2-8 4-10 5-11",
    ),
]


def test_a_connective_whose_clause_is_translated_in_the_next_pair_is_not_dropped():
    assert [row["side"] in ("uncertain", None) for row in match(shard(*SPLIT))] == [True, True]


def test_other_wording_takes_in_a_weakly_linked_word_beside_its_head():
    (row,) = match(shard(("+because rain falls", "ganz wegen Regen fällt", "0?0 0-1 1-2 2-3")))
    assert (row["other_words"], row["other_spans"]) == ("ganz wegen", [{"start": 0, "end": 10}])


def test_links_are_counted_once_for_each_accepted_occurrence():
    pairs = [("+but a", "Aber aber b", "0-0 0-1"), ("+but -but", "aber b ,", "0?0 1-1 0-2")]
    rows = counted_links(*shard(*pairs)[1:]).to_pylist()
    assert Counter({(r["form"], r["word"]): r["times"] for r in rows if r["is_english"]}) == {
        ("but", "aber"): 1,
        ("but", ""): 2,
        ("", "aber"): 3,
        ("", "b"): 2,
    }


def test_the_association_is_ochiais_less_one_link():
    known = associations({("if", "bei"): 7, ("if", ""): 9, ("", "bei"): 16})
    assert known == {("if", "bei"): 6 / 12, ("", "bei"): 6 / 12}


def test_a_word_that_occurs_once_can_be_linked_twice():
    counts = counted_links(*shard(("+and +and a", "okudular b", "0-0 1-0"))[1:]).to_pylist()
    frequent = {(r["form"], r["word"]): r["times"] for r in counts if r["times"] >= 2}
    assert associations(frequent)["and", "okudular"] == 1 / 2


def test_a_spare_word_that_translates_connectives_leaves_doubt_except_of_a_conjunction():
    pairs = [(f"+{word} {RAIN}", f"{REGEN} wegen", "1-0 2-1 3-2 4-3") for word in ("but", "and")]
    assert [row["status"] for row in match(shard(*pairs))] == ["unresolved", "no counterpart"]
