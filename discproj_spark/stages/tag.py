"""Find the connectives of each side: English with its tagger, the target with the run's own."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from discproj_spark.config import Config
from discproj_spark.engine.encoder_weights import for_executors
from discproj_spark.engine.shards import Input, Mapped, map_shards
from discproj_spark.engine.stage import Job, stage
from discproj_spark.errors import InputError
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.models.inventory import with_inventory
from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.schemas import ROW, Rows
from discproj_spark.stages.columns import batch_of, phrase_column, span_column
from discproj_spark.stages.stored_models import models_in
from discproj_spark.tagging.loading import RECOMMENDED, open_model
from discproj_spark.text.punctuation import positions


def english_tagger(config: Config) -> Model:
    """The English model, with the shipped inventory and the user's additions."""
    given = config.english_connectives
    listed = read_lexicon(given) if given else []
    extra = {form: next(iter(entry.senses), None) for entry in listed for form in entry.forms}
    return with_inventory(open_model(config.english_model), extra)


def _check_english(config: Config) -> None:
    """Refuse an English model that does not suit the run."""
    model, parser = english_tagger(config), config.source_parser
    if model.lang != "en":
        raise InputError(
            f"english_model names a model for {model.lang!r}. "
            "Name `en`, or a model made by `discproj train --lang en`."
        )
    if (needed := model.parser) and Path(needed).name != Path(parser or "").name:
        raise InputError(
            f"The English tagger learnt from the parses of {needed}, but source_parser is "
            f"{parser}. Set source_parser to the former, or train a new tagger."
        )


@stage(
    writes=["source_connectives"],
    settings=["english_model", "english_connectives"],
    version=4,
    long=True,
    texts_only=True,
    derive=lambda config, pairs: config.encoder.budget(pairs),
    check=_check_english,
)
def tag_source(job: Job, tokens: Input, source_parses: Input) -> Mapped:
    """Every potential English connective, with the tagger's verdict."""
    return _tag(job, english_tagger(job.config), "source", tokens, source_parses)


@stage(
    writes=["target_connectives"],
    settings=["tag_target"],
    version=4,
    long=True,
    texts_only=True,
    derive=lambda config, pairs: config.encoder.budget(pairs),
)
def tag_target(
    job: Job, tokens: Input, target_parses: Input, trained: Input, models: Input
) -> Mapped | Rows:
    """Every potential target connective, with the verdict of the run's recommended model."""
    systems = models.select("system").collect()["system"].to_pylist()
    name = next((each for each in RECOMMENDED if each in systems), None)
    if not (job.config.tag_target and name):
        return []
    own = (each.collect().filter(pc.field("system") == name) for each in (models, trained))
    model, original = (models_in(each.to_pylist())[name] for each in own)
    if isinstance(model, JoinedTagger) and isinstance(original, JoinedTagger):
        uncurated = original if original.forms != model.forms else None
        # The large size is too slow for a corpus.
        model = replace(model, transformer=Transformer("small"), uncurated=uncurated)
    return _tag(job, model, "target", tokens, target_parses)


def _tag(job: Job, model: Model, side: str, tokens: Input, parses: Input) -> Mapped:
    if isinstance(model, JoinedTagger) and model.network:
        # Spans outside the lexicon would be found only in the sentences that the budget reaches.
        model = replace(model, budget=job.derived, closed=True)
    shipped, parser = job.ship(for_executors(model, job.spark.sparkContext)), None
    if (needed := model.parser) and parses.rows < tokens.rows:
        from discproj_spark.text.parser import load_parser  # spaCy takes a second to import.

        parser = job.ship(load_parser(needed))

    def tag(shard: pa.Table, *parsed: pa.Table) -> Rows:
        tagger, batch = shipped.value, batch_of(shard, side, *parsed)
        if parser:
            missing = [each for each in batch.documents if not each.parse]
            for document, done in zip(missing, parser.value.parse(missing), strict=True):
                document.parse = done.parse
        found = tagger.tag(batch)
        return {
            ROW: batch.rows(found.tokens),
            "connective": list(map(tagger.headword, found.forms)),
            "form": found.forms,
            "tokens": phrase_column(batch, found.tokens),
            "spans": span_column(batch, found.tokens),
            "position": positions(batch, found.tokens),
            "probability": found.probabilities,
            "is_connective": found.accepted,
            "sense": found.senses,
            "sense_probability": pa.array(found.sense_probabilities, from_pandas=True),
        }

    own = tokens.select("pair_id", *(f"{side}_{n}" for n in ("text", "words", "starts", "ends")))
    return map_shards(tag, own, parses) if needed else map_shards(tag, own)
