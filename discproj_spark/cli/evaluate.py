"""`discproj evaluate`, which starts no Spark."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from discproj_spark.text.connective import AnnotatedText

MODEL_HELP = "A language's code, perhaps with -encoder; a model's or a run's folder."
GoldPath = Annotated[
    str, Argument(help="Corrected output of `tag`, PDTB pipes, PCC or DISRPT: a file or folder.")
]

_MEASURES = {
    "precision": "Precision", "recall": "Recall", "f1": "F1",
    "disrpt_precision": "DISRPT precision", "disrpt_recall": "DISRPT recall",
    "disrpt_f1": "DISRPT F1",
    **{f"sense{n}": f"Sense, level {n}, of those found" for n in (1, 2, 3)},
    **{f"gold_sense{n}": f"Sense, level {n}, of gold connectives" for n in (1, 2, 3)},
    "arg1": "Arg1, word overlap", "arg2": "Arg2, word overlap",
}  # fmt: skip


def evaluate(
    gold: GoldPath,
    model: Annotated[str, Option(help=MODEL_HELP)],
    split: Annotated[
        str | None, Option(help="train, dev, test or all.  [default: test, if there are splits]")
    ] = None,
    errors: Annotated[int, Option(min=0, help="Also show this many errors in context.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score a tagger on gold: by exact match and by DISRPT's measure, with 95% intervals."""
    from discproj_spark.evaluation import scores as scoring
    from discproj_spark.formats.annotated.gold import gold_to_score
    from discproj_spark.tagging.loading import open_model

    tagger = open_model(model)
    texts = gold_to_score(gold, tagger.lang, split)
    scores = scoring.evaluate(tagger, texts)
    measures = scores.measures()
    if not as_json:
        found = f"{scores.exact.tagged:,} tagged, {scores.exact.correct:,} rightly"
        print(f"{size_of(texts)}, split {texts.split}; {found}")
        for name, reason in texts.skipped.items():
            print(f"Skipped {name}: {reason}")
        for name, estimate in measures.items():
            print(f"{_MEASURES.get(name, name):<37}{estimate}")
        for error in scores.errors[:errors]:
            context = " ".join(error.context.split())
            print(f"\n{error.kind}: {error.connective} ({error.document})\n  {context}")
        return
    counts = {name: getattr(scores.exact, name) for name in ("gold", "tagged", "correct")}
    record = {name: round(estimate.value, 2) for name, estimate in measures.items()} | {
        "intervals": {name: [round(e.low, 2), round(e.high, 2)] for name, e in measures.items()},
        "counts": {"documents": len(texts), **counts},
        "split": texts.split,
        "skipped": texts.skipped,
        "errors": [error._asdict() for error in scores.errors[:errors]],
    }
    print(json.dumps(record))


def size_of(texts: list["AnnotatedText"]) -> str:
    return f"{sum(len(t.annotations) for t in texts):,} connectives in {len(texts):,} document(s)"
