"""The tables of `accuracy.py` that read finished runs with gold. No Spark is started."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.engine.shards import Input
from discproj_spark.engine.store import StoredTable
from discproj_spark.evaluation.scores import score
from discproj_spark.files.location import Location
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.projection.aligned import Aligned
from discproj_spark.schemas import ROW, tables
from discproj_spark.stages.columns import aligned_of
from discproj_spark.stages.sampling import ranks
from discproj_spark.stages.stored_models import models_in
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.batch import Batch
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.entry import Entry
from discproj_spark.text.ragged import Bools, Floats
from discproj_spark.training.labels import TrainingSet
from discproj_spark.training.lists import Lists
from discproj_spark.training.network import recipes
from discproj_spark.training.systems import SYSTEMS

Tagged = list[list[Annotation]]

ABLATIONS = {
    "none": {"_AGAINST": recipes._AGAINST},
    "a link to another word counts fully against": {"_AGAINST": 1},
    "no rule for additive particles": {"_is_focus_particle": lambda *_: []},
}
"""What takes the place of a weight or a rule in `training.network.recipes`."""


@dataclass(frozen=True)
class Remembering(Transformer):
    """Reads each text once, so that many settings can be tried."""

    known: dict[tuple[str, ...], Floats] = field(default_factory=dict, compare=False)

    def read(self, batch: Batch, sentences: Bools | None = None) -> Floats:
        if (key := tuple(batch.texts)) not in self.known:
            self.known[key] = super().read(batch)
        return self.known[key]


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

    def training_set(self) -> TrainingSet:
        pairs, lists = self.pairs(), self.lists()
        labels = SYSTEMS[self.best].labels(pairs, lists)
        return TrainingSet(pairs.target, labels, lists, self.lang, None, self.settings["seed"])


def tagged_by(model: Model, texts: Sequence[AnnotatedText], together: bool = False) -> Tagged:
    """Each text's connectives, without arguments. If `together`, short texts share a batch."""
    tagger = ConnectiveTagger.of(model, arguments=False)
    if not together:
        return [[a for block in tagger.blocks([t.text]) for a in block.annotations] for t in texts]
    found = tagger.blocks_of_each(texts, lambda text: text.text)
    return [[each for block in blocks for each in block.annotations] for _, blocks in found]


def systems(*runs: Run) -> None:
    """The scores that each run stored."""
    header("run", "pairs", "system", "P", "R", "F1", "sense", "the paper's P / R / F1")
    for run in runs:
        scores = {row["system"]: row for row in run.table("scores").to_pylist()}
        for name in filter(scores.get, SYSTEMS):
            row, paper = scores[name], " / ".join(map(str, SYSTEMS[name].paper or ()))
            *shares, sense = (
                f"{row[n]:.1f}" if row[n] else "" for n in ("precision", "recall", "sense2")
            )
            f1 = f"{row['f1']:.1f} ({row['f1_low']:.1f}–{row['f1_high']:.1f})"
            line(run.lang, f"{len(run.table('pairs')):,}", f"`{name}`", *shares, f1, sense, paper)


def ablation(*runs: Run) -> None:
    """With one choice undone: the network's F1, and the joined tagger's F1 and sense accuracy."""
    columns = [list(ablated(run)) for run in runs]
    header("change", *(run.lang for run in runs))
    for name, *cells in zip(ABLATIONS, *columns, strict=True):
        line(name, *cells)


def ablated(run: Run) -> Iterator[str]:
    training, transformer = run.training_set(), Remembering()
    for changes in ABLATIONS.values():
        with patch.multiple(recipes, **changes):
            network = recipes.projected_network(training)
        joined = replace(JoinedTagger.of(network), transformer=transformer)
        alone, both = (score(run.gold, tagged_by(each, run.gold)) for each in (network, joined))
        figures = alone.exact.f1, both.exact.f1, both.senses.get(2)
        yield " / ".join(f"{each.value:.1f}" for each in figures if each)


def header(*names: str) -> None:
    print()
    line(*names)
    print("|---" * len(names) + "|")


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
