"""A run's settings."""

from typing import Annotated, Any

from pydantic import (
    Field,
    NonNegativeInt,
    PlainSerializer,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from discproj_spark.alignment.settings import AlignmentSettings
from discproj_spark.config import fingerprints
from discproj_spark.correspondence.settings import MatchSettings
from discproj_spark.formats.parallel.settings import Corpus, Limits
from discproj_spark.lexicon.settings import CountSettings, InductionSettings
from discproj_spark.models.encoder_settings import EncoderSettings
from discproj_spark.settings import NamesFile, Settings, SparkSettings, StorageSettings
from discproj_spark.text.languages import language_code, language_tag
from discproj_spark.text.parser_models import DEFAULT_PARSERS, choose_parser
from discproj_spark.training.systems import TrainingSettings

SAMPLE = "sample"
BUNDLED = f"discproj_spark/resources/{SAMPLE}/"
NONE = "none"


ParserName = Annotated[
    str | None,
    NamesFile(fingerprints.of_parser, may_be_name=True),
    PlainSerializer(lambda name: name or "none"),
]


class Config(Settings):
    """Everything that a run is told."""

    lang: str
    """The target language: `de`, `deu` or `German`. By default, what the target file is named."""
    lang_tag: str | None = None
    """Its region or script, which picks among a corpus's variants. `--lang pt_br` sets it."""
    corpus: Annotated[list[Corpus], NamesFile(fingerprints.of_corpora)]
    """The parallel corpora. With none, the folder's run continues, or else the sample runs."""
    max_pairs: NonNegativeInt = 0
    """Read only this many pairs from the start of the corpus, for a quick first look. 0 is all."""
    output: Annotated[str, NamesFile()] = "out"
    """The run's folder: a path, or an `s3://`, `s3a://` or `hdfs://` address."""
    lexicon: Annotated[str | None, NamesFile(fingerprints.of_list)] = None
    """A list of the target language's connectives, or an edited copy of `lexicon.tsv`."""
    curated: Annotated[str | None, NamesFile(fingerprints.of_list)] = None
    """An edited copy of `lexicon.tsv`, which is the lexicon. `--lexicon` sets it for such files."""
    gold: Annotated[str | None, NamesFile(fingerprints.of_gold)] = None
    """Annotated target-language text to score on. Nothing is learnt from it."""
    terms: list[str] = []  # noqa: RUF012
    """The terms of use of the list and the gold, which the run repeats with each corpus's own."""
    english_model: Annotated[str, NamesFile(fingerprints.of_english_model, may_be_name=True)] = "en"
    """The English tagger: the shipped one, or a folder made by `discproj train`."""
    english_connectives: Annotated[str | None, NamesFile(fingerprints.of_list)] = None
    """A list of further English connectives, in any format that `lexicon` takes."""
    source_parser: ParserName = DEFAULT_PARSERS["en"]
    """The spaCy pipeline for English, by name or folder. The English tagger must suit it."""
    target_parser: ParserName = Field(default="auto", validate_default=True)
    """The spaCy pipeline for the target language, or `none`. `auto` has one for German only."""
    parse_all: bool = False
    """Parse every pair, as the paper does, and publish the parses. Otherwise only those needed."""
    tag_target: bool = True
    """Whether to tag the corpus's target side, which `correspondences` needs."""
    seed: int = 0
    """Chooses the samples that models are trained on."""
    shard_size: PositiveInt = 2500
    """Lines in a shard, the unit in which work is handed out and resumed."""
    limits: Limits = Limits()
    alignment: AlignmentSettings = AlignmentSettings()
    count: CountSettings = CountSettings()
    induction: InductionSettings = InductionSettings()
    match: MatchSettings = MatchSettings()
    training: TrainingSettings = TrainingSettings()
    encoder: EncoderSettings = EncoderSettings()
    spark: SparkSettings = SparkSettings()
    storage: StorageSettings = StorageSettings()

    @model_validator(mode="before")
    @classmethod
    def _variant(cls, values: dict[str, Any]) -> dict[str, Any]:
        tag = language_tag(str(values.get("lang"))) or ""
        return values | {"lang_tag": tag} if "-" in tag else values

    @field_validator("lang")
    @classmethod
    def _language_code(cls, lang: str) -> str:
        if (code := language_code(lang)) in (None, "en"):
            raise ValueError(f"give the language beside English, such as de, not {lang!r}")
        return str(code)

    @field_validator("lexicon", "curated", "gold", "english_connectives")
    @classmethod
    def _unset(cls, location: str | None) -> str | None:
        return None if location in ("", NONE) else location

    @field_validator("source_parser", "target_parser")
    @classmethod
    def _pipeline(cls, name: str, info: ValidationInfo) -> str | None:
        lang = "en" if info.field_name == "source_parser" else info.data.get("lang", "")
        return choose_parser(name, lang)

    @property
    def is_sample(self) -> bool:
        """Whether the corpus is the bundled one, whose scores mean little."""
        return all(BUNDLED in (corpus.source or "") for corpus in self.corpus)

    def fingerprint(self, key: str) -> Any:
        """A top-level setting as JSON data that changes whenever a result might."""
        place, value = self.places().get(key), getattr(self, key)
        if value and place and place.fingerprint:
            return place.fingerprint(value, self)
        return self.model_dump(mode="json", include={key})[key]
