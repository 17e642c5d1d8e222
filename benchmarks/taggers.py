"""The tables of docs/results.md, from finished runs that had gold. No Spark is started.

Usage: python benchmarks/taggers.py (languages | systems | senses | ablation | curve) RUN...
"""

import gc
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.engine.shards import Input
from discproj_spark.engine.store import StoredTable
from discproj_spark.evaluation.scores import compare, score
from discproj_spark.files.location import Location
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.formats.annotated.offsets import place
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.models.form_tagger import FormTagger
from discproj_spark.models.network.cascade import CascadeTagger
from discproj_spark.models.network.tagger import NetworkTagger
from discproj_spark.models.protocol import Model
from discproj_spark.projection.aligned import Aligned
from discproj_spark.schemas import ROW, tables
from discproj_spark.stages.columns import aligned_of
from discproj_spark.stages.sampling import ranks
from discproj_spark.stages.stored_models import models_in
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.entry import Entry
from discproj_spark.text.parser_models import choose_parser
from discproj_spark.text.senses import at_level
from discproj_spark.training.adaptation import adapt_to_documents
from discproj_spark.training.labels import Lesson
from discproj_spark.training.lists import Lists
from discproj_spark.training.supervised import gold_documents, train_on_documents
from discproj_spark.training.systems import SYSTEMS
from discproj_spark.training.weighing import Weighing
from discproj_spark.training.weighted import RECIPE, Recipe, train_weighted

Tagged = list[list[Annotation]]

FOLDS = 5
SIZES = (5, 10, 20, 40, None)
"""Documents to learn from. None is all those of the other folds."""
COMPARISONS = (
    ("best", "list-classifier"),
    ("best-induced", "induced-classifier"),
    ("best", "best-induced"),
    ("list-classifier", "list-crf"),
    ("induced-classifier", "induced-crf"),
    ("list-crf", "crf-refined"),
)
ABLATIONS = {
    "no link counts fully against, as in the paper": Recipe(Weighing(unlinked=1)),
    "no rule for additive particles": Recipe(Weighing(particles=False)),
    "parts count like whole connectives": Recipe(Weighing(parts=False)),
    "coordinators weighed like other words": Recipe(Weighing(coordinator=0.5)),
    "unlisted forms weighed like listed ones": Recipe(Weighing(unlisted=1)),
    "no calibration": Recipe(calibration=0),
}


class Run:
    """A run's tables, its models and its gold."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = json.loads((folder / "run.json").read_text("utf-8"))["settings"]
        self.lang = self.settings["lang"]
        self.gold = gold_to_score(self.settings["gold"], self.lang)

    def table(self, name: str) -> pa.Table:
        return Input(StoredTable(Location.of(self.folder), tables()[name]), ()).collect()

    @cached_property
    def models(self) -> dict[str, Model]:
        return models_in(self.table("models").to_pylist())

    @property
    def best(self) -> str:
        return "best" if "best" in self.models else "best-induced"

    def tagged(self, model: Model) -> Tagged:
        tagger = ConnectiveTagger.of(model, arguments=False)
        return [tagger.annotate(text.text) for text in self.gold]

    def lists(self) -> Lists:
        given = read_lexicon(self.settings["lexicon"]) if self.settings.get("lexicon") else []
        entries = map(Entry.from_row, self.table("entries").to_pylist())
        return Lists.of(given, [], entries)

    def pairs(self) -> Aligned:
        """The sample of `best`, in the order in which the run learnt from it."""
        tokens, links, found = map(self.table, ("tokens", "alignments", "source_connectives"))
        links = links.take(pc.index_in(tokens["pair_id"], links["pair_id"]))
        found = found.append_column("at", pc.index_in(found["pair_id"], tokens["pair_id"]))
        rank = ranks(tokens, self.settings["seed"], len(tokens))
        rows = np.argsort(rank, kind="stable")[
            : sum(rank < self.settings["training"]["best_pairs"])
        ]
        return aligned_of(tokens, found.drop_columns(ROW).rename_columns({"at": ROW}), links, rows)

    def lesson(self) -> Lesson:
        pairs, lists = self.pairs(), self.lists()
        labels = SYSTEMS[self.best].labels(pairs, lists)
        return Lesson(pairs.target, labels, lists, self.lang, None, self.settings["seed"])


def languages(*runs: Run) -> None:
    header("gold", "pairs", "system", "precision", "recall", "F1", "against", "difference")
    for run in runs:
        size = sum(len(text.annotations) for text in run.gold)
        about = f"{run.lang}, {size:,} connectives", f"{len(run.table('pairs')):,}"
        for name, rival in (pair for pair in COMPARISONS[:2] if pair[0] in run.models):
            model = run.models[name]
            rivals = {f"`{rival}`": run.models[rival]} if rival in run.models else {}
            ours = run.tagged(model)
            rows = [(f"`{name}`", ours, {n: run.tagged(each) for n, each in rivals.items()})]
            if model.needs.parser:
                alone = run.tagged(network_of(model))
                rows.append((f"`{name}`, no parser", alone, {"with the parser": ours}))
            for system, tagged, others in rows:
                exact = score(run.gold, tagged).exact
                tests = [(n, compare(run.gold, tagged, each)["f1"]) for n, each in others.items()]
                shares = (f"{each.value:.1f}" for each in (exact.precision, exact.recall))
                line(*about, system, *shares, exact.f1, *next(iter(tests), ("", "")))


def network_of(cascade: CascadeTagger) -> NetworkTagger:
    """What the same run trains with no target parser."""
    own = {field.name: getattr(cascade, field.name) for field in fields(NetworkTagger)}
    return NetworkTagger(**own | {"parser": None})


def systems(run: Run) -> None:
    scores = {row["system"]: row for row in run.table("scores").to_pylist()}

    def cell(row: dict[str, float], name: str) -> str:
        return f"{row[name]:.1f} ({row[f'{name}_low']:.1f}–{row[f'{name}_high']:.1f})"

    header("system", "precision", "recall", "F1", "the paper's P / R / F1")
    for name in filter(scores.get, SYSTEMS):
        paper = " / ".join(map(str, SYSTEMS[name].paper or ()))
        line(f"`{name}`", *(cell(scores[name], n) for n in ("precision", "recall", "f1")), paper)
    tagged = {name: run.tagged(run.models[name]) for name in set(chain(*COMPARISONS))}
    header("system", "less", "difference in F1")
    for first, second in COMPARISONS:
        line(f"`{first}`", f"`{second}`", compare(run.gold, tagged[first], tagged[second])["f1"])
    header("system", "sense, level 1", "level 2", "level 3", "Arg2", "Arg1")
    for name in ("best", "best-induced"):
        measures = ("sense1", "sense2", "sense3", "arg2", "arg1")
        line(f"`{name}`", *(cell(scores[name], measure) for measure in measures))


def senses(*runs: Run) -> None:
    header("system", "connectives", "one sense a word", "with context", "difference")
    for run in runs:
        for name in filter(run.models.get, ("best", "best-induced")):
            model = run.models[name]
            moved, fixed = run.tagged(model), run.tagged(with_one_sense(model))
            for which, gold in (("all", run.gold), ("two senses", ambiguous(run.gold))):
                before, after = (score(gold, each).senses.get(2, "") for each in (fixed, moved))
                gain = compare(gold, moved, fixed)["sense2"]
                line(f"{run.lang} `{name}`", which, before, after, gain)


def with_one_sense(model: FormTagger) -> FormTagger:
    """The model with each form fixed to its commonest sense of level 2."""
    forms = dict(model.forms)
    for form, rule in forms.items():
        shares: Counter[str] = Counter()
        for sense, share in rule.senses:
            shares[at_level(sense, 2)] += share
        forms[form] = rule._replace(sense=max(shares, key=shares.get, default=rule.sense))
    return replace(model, forms=forms)


def ambiguous(gold: Sequence[AnnotatedText]) -> list[AnnotatedText]:
    """The connectives whose second sense has three occurrences or more, and a fifth of all."""

    def spelt(text: AnnotatedText, each: Annotation) -> str:
        return " ".join(text.text[a:b] for a, b in place(text.text, each.spans)).lower()

    counts = defaultdict(Counter)
    for text in gold:
        for each in text.annotations:
            counts[spelt(text, each)].update(at_level(sense, 2) for sense in each.senses[:1])
    kept = {
        form
        for form, own in counts.items()
        if len(own) > 1 and own.most_common()[1][1] >= max(3, own.total() / 5)
    }
    return [
        replace(text, annotations=[each for each in text.annotations if spelt(text, each) in kept])
        for text in gold
    ]


def ablation(*runs: Run) -> None:
    columns = [list(ablated(run)) for run in runs]
    header("change", *(run.lang for run in runs))
    for name, *cells in zip(["none: F1", *ABLATIONS], *columns, strict=True):
        line(name, *cells)


def ablated(run: Run) -> Iterator[str]:
    lesson = run.lesson()
    whole = run.tagged(train_weighted(lesson, RECIPE))
    yield f"{score(run.gold, whole).exact.f1.value:.1f}"
    for recipe in ABLATIONS.values():
        change = compare(run.gold, run.tagged(train_weighted(lesson, recipe)), whole)["f1"]
        yield f"{change.value:+.1f}{'*' if change.p < 0.05 else ''}"


def curve(run: Run) -> None:
    order = random.Random(0).sample(range(len(run.gold)), len(run.gold))
    best, parser = run.models[run.best], choose_parser("auto", run.lang)
    parsed = [gold_documents([text], best.needs.tokeniser, parser) for text in run.gold]

    def cross_validated(learn: Callable[[list], Model], training: list[list[int]]) -> Tagged:
        tagged = {}
        for fold, numbers in enumerate(training):
            model = learn([block for number in numbers for block in parsed[number]])
            tagger = ConnectiveTagger.of(model, arguments=False)
            tagged |= {n: tagger.annotate(run.gold[n].text) for n in order[fold::FOLDS]}
        return [tagged[number] for number in sorted(tagged)]

    projected = run.tagged(best)
    header("documents", "connectives", "gold alone", "adapted", "adapted, less not adapted")
    line(0, 0, "", score(run.gold, projected).exact.f1, "")
    for size in SIZES:
        training = [  # Each fold starts elsewhere, so that small samples differ.
            [n for n in np.roll(order, -17 * fold) if n not in order[fold::FOLDS]][:size]
            for fold in range(FOLDS)
        ]
        alone = cross_validated(lambda gold: train_on_documents(gold, run.lang, parser), training)
        adapted = cross_validated(lambda gold: adapt_to_documents(best, gold), training)
        connectives = fmean(sum(len(run.gold[n].annotations) for n in each) for each in training)
        sizes = round(fmean(map(len, training))), round(connectives)
        scores = (score(run.gold, each).exact.f1 for each in (alone, adapted))
        line(*sizes, *scores, compare(run.gold, adapted, projected)["f1"])


def header(*names: str) -> None:
    print()
    line(*names)
    print("|---" * len(names) + "|")


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    commands = {each.__name__: each for each in (languages, systems, senses, ablation, curve)}
    if len(sys.argv) < 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    gc.disable()  # The sample is millions of objects, none of them garbage.
    commands[sys.argv[1]](*(Run(Path(folder)) for folder in sys.argv[2:]))
