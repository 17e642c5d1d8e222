"""`discproj train`, which starts no Spark."""

import logging
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from discproj_spark.cli.evaluate import GoldPath, size_of
from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from discproj_spark.models.protocol import Model
    from discproj_spark.text.connective import AnnotatedText

log = logging.getLogger(__name__)


def train(
    gold: GoldPath,
    lang: Annotated[str, Option(help="The language's code.")],
    output: Annotated[Path, Option(help="The new model's folder.")],
    start: Annotated[
        str | None,
        Option("--from", metavar="MODEL", help="Fine-tune this one: a code or a folder."),
    ] = None,
    split: Annotated[
        str | None, Option(help="Such as train+dev, or all.  [default: train, if there are splits]")
    ] = None,
    parser: Annotated[
        str | None, Option(help="A spaCy pipeline, or none.  [default: sm for en and de]")
    ] = None,
    kind: Annotated[
        Literal["classifier", "network", "encoder"] | None,
        Option(help="With no --from. The last is the large transformer.  [default: classifier]"),
    ] = None,
) -> None:
    """Learn a tagger from annotated text: on top of another with --from, or else from scratch."""
    from discproj_spark.files.addresses import redact
    from discproj_spark.formats.annotated.gold import read_gold
    from discproj_spark.models.storage import CARD, check_writable, save_model
    from discproj_spark.models.transformer.base import require_extra
    from discproj_spark.resources import resource
    from discproj_spark.tagging.loading import code_of, files_of, model_for, transformer_alone
    from discproj_spark.text.parser_models import choose_parser
    from discproj_spark.training.network.fitting import supervised_network
    from discproj_spark.training.paper.supervised import train_supervised

    lang = code_of(lang)
    if start and (parser or kind):
        raise InputError("With --from, the transformer learns. Leave out --parser and --kind.")
    if kind in ("network", "encoder") and parser not in (None, "none"):
        raise InputError(f"The {kind} reads no parse. Leave out --parser.")
    check_writable(output)
    base = model_for(start, lang) if start else None
    if kind == "encoder":
        base = transformer_alone(lang, "large")
    if base:
        require_extra("Fine-tuning the transformer", "onnx")
    texts = read_gold(gold, split, default_split="train")
    texts.check_language(lang)
    log.info("Learning from %s", size_of(texts))
    data = f"`{Path(redact(gold)).name}`" + (f", split {split}" if split else "")
    card = f"# Connective tagger for `{lang}`\n\nLearnt from {data}: {size_of(texts)}. "
    card += "The terms of that data apply."
    if base:
        if start:
            earlier = files_of(start).get(CARD, b"").decode()
        else:
            earlier = resource("transformer", CARD).read_text("utf-8")
        model, outcome = _fine_tuned(base, texts)
        card += f" {outcome}\n\nIt started from this model:\n\n#{earlier}"
    elif kind == "network":
        model = supervised_network(texts, lang)
    else:
        model = train_supervised(texts, lang, choose_parser(parser or "auto", lang))
    save_model(model, output, card)
    folder = shlex.quote(str(output.resolve()))  # A bare "de" would name the shipped model.
    log.info("Wrote the model. Try it with: discproj tag --model %s FILE", folder)


def _fine_tuned(base: "Model", texts: list["AnnotatedText"]) -> tuple["Model", str]:
    """The model after learning from all the gold, and what a trial on a part of it showed."""
    from discproj_spark.models.transformer.tagger import JoinedTagger
    from discproj_spark.text.analyser import Analyser
    from discproj_spark.training.gold import gold_documents, gold_sentences
    from discproj_spark.training.transformer.adaptation import adapted, trial

    tagger = JoinedTagger.of(base)
    analyser = Analyser(tagger.tokeniser or tagger.lang, speller=tagger.speller())
    sentences = gold_sentences(gold_documents(texts, analyser))
    outcome = "The gold is too small to hold any of it back for a score."
    if found := trial(tagger, sentences):
        outcome = (
            f"F1 on {found.connectives:,} held-back connectives: {found.before:.1f} before, "
            f"{found.after:.1f} after learning from the rest. The model then learnt from all."
        )
    print(outcome, flush=True)
    return adapted(tagger, sentences), outcome
