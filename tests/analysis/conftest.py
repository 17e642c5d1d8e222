import re

import pytest

from discproj_spark.analysis.run import Run
from discproj_spark.cli import main
from discproj_spark.text.phrase import as_form

CONTRAST, CONCESSION = "Comparison.Contrast", "Comparison.Concession.Arg2-as-denier"
HOSTILE = '=1+1, "[bold]x[/]" \x1b[2J\x9b\u202e\t😀'

# Corpus, English and German with the connectives in {braces}, status, and further columns.
PAIRS = [
    ("a", "{However}, it rains.", "{Aber} es regnet.", "linked", {"speaker": "Ann"}),
    ("a", "It is, {however}, cold.", "Es ist {aber} kalt.", "known counterpart", {}),
    ("a", "{However}, we go.", "{Doch} wir gehen.", "linked", {"sense": CONCESSION}),
    ("a", "{However}, I stay.", "Ich bleibe.", "no counterpart", {"shift": "dropped"}),
    ("b", "{However}, he sleeps.", "{Jedoch} schläft er.", "linked", {}),
    ("b", "{However}, she reads.", "Sie liest.", "no counterpart", {}),
    ("b", "{However}, no.", "Leider nein.", "other wording", {"other_words": "leider"}),
    ("b", "{However}, yes.", "Seite 3", "suspect pair", {}),
    ("b", "{However} hard it is.", "{Aber} schwer.", "linked", {"source_is_connective": False}),
    ("b", "Old {but} good.", "{Zwar} alt, {aber} gut.", "linked", {}),
    ("b", "He {also} sings.", "{Außerdem} singt er.", "linked", {}),
    ("b", "{So} we left.", "{Also} gingen wir.", "linked", {}),
    ("b", HOSTILE + " {because} so", "😀 {weil} so", "linked", {}),
]


def side(name, marked):
    text = re.sub("[{}]", "", marked)
    found = list(re.finditer("{(.*?)}", marked))
    if not found:
        return text, {}
    word = " … ".join(match[1].lower() for match in found)
    spans = [(m.start() - 2 * i, m.end() - 2 * i - 2) for i, m in enumerate(found)]
    columns = {
        "connective": word,
        "form": as_form(word),
        "spans": spans,
        "position": "medial" if spans[0][0] else "sentence-initial",
        "is_connective": True,
    }
    return text, {f"{name}_{key}": value for key, value in columns.items()}


@pytest.fixture(scope="session")
def rows():
    tables = {"pairs": [], "correspondences": [], "projections": [], "tokens": []}
    for line, (corpus, english, german, status, more) in enumerate(PAIRS, 1):
        (source_text, source), (target_text, target) = (
            side("source", english),
            side("target", german),
        )
        sense = more.get("sense", CONTRAST)
        row = {
            "pair_id": f"{corpus}:{line}",
            "corpus": corpus,
            "line": line,
            "source_text": source_text,
            "target_text": target_text,
            "original_language": "en" if corpus == "a" else None,
            "metadata": {"it's": "odd" if line % 2 else "even", "position": "chair"},
            "status": status,
            "source_word_count": len(source_text.split()),
            "target_word_count": len(target_text.split()),
            "document": f"d{line}",
            "side": {"no counterpart": "English only", "suspect pair": None}.get(status, "both"),
            "sense": sense,
            "source_sense": sense,
            "target_sense": sense,
            "target_words": target.get("target_connective"),
        }
        for table in tables.values():
            table.append(row | source | target | more)
    for name in ("source", "target"):
        tables[f"{name}_connectives"] = [
            {key: row[f"{name}_{key}"] for key in ("form", "connective", "is_connective")}
            for row in tables["pairs"]
            if f"{name}_form" in row
        ]
    tables["target_connectives"] += [
        {"form": "zwar", "connective": "zwar", "is_connective": False}
        | {"pair_id": "b:10", "spans": [(0, 4)]}
    ] * 2
    tables["projections"][6] |= {"target_form": "leider", "target_spans": [(0, 6)]}
    tables["candidate_stats"] = [{"candidate": "leider", "form": "leider", "rule": "min_share"}]
    return tables


@pytest.fixture(scope="session")
def folder(write_run, rows, tmp_path_factory):
    """A small run under a name that a careless reader takes for a pattern or a partition."""
    return write_run(tmp_path_factory.mktemp("runs") / "lang=de" / "Ann's run [2]", **rows)


@pytest.fixture
def run(folder):
    return Run(folder)


@pytest.fixture
def command(capsys):
    """Runs `discproj`, and gives its exit status, stdout and stderr."""

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return call
