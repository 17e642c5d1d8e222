"""Score each system on the gold, on the driver. Nothing is learnt from it."""

from pathlib import PurePath

from discproj_spark.engine.shards import Input
from discproj_spark.engine.stage import Job, stage
from discproj_spark.evaluation import scores as scoring
from discproj_spark.files.addresses import redact
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.schemas import Record, Rows
from discproj_spark.stages.stored_models import models_in
from discproj_spark.training.systems import SYSTEMS


@stage(writes=["scores", "errors"], settings=["gold", "lang", "seed"], version=2)
def evaluate(job: Job, models: Input) -> tuple[Rows, Rows]:
    """The scores of each trained system, and its mistakes."""
    if not job.config.gold:
        return [], []
    name = PurePath(redact(job.config.gold)).name
    gold = gold_to_score(job.config.gold, job.config.lang)
    scored = {
        system: scoring.evaluate(model, gold, seed=job.config.seed)
        for system, model in models_in(models.collect().to_pylist()).items()
    }
    about = {"gold": name, "split": gold.split, "documents": len(gold), "skipped": [*gold.skipped]}
    scores = [{**about, **_row(system, found)} for system, found in scored.items()]
    errors = [
        {"system": system, **error._asdict()}
        for system, found in scored.items()
        for error in found.errors
    ]
    return scores, errors


def _row(system: str, scores: scoring.Evaluation) -> Record:
    exact = scores.exact
    row: dict[str, object] = {"system": system}
    row |= {"correct": exact.correct, "tagged": exact.tagged, "annotated": exact.gold}
    for name, (value, low, high) in scores.measures().items():
        row |= {name: value, f"{name}_low": low, f"{name}_high": high}
    paper = SYSTEMS[system].paper or ()
    return row | dict(zip(("paper_precision", "paper_recall", "paper_f1"), paper, strict=False))
