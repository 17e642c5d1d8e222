"""The model that a name or a folder stands for, and the options that change it."""

from dataclasses import replace
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.models.form_tagger import FormTagger
from discproj_spark.models.network.tagger import NetworkTagger
from discproj_spark.models.protocol import Files, Model
from discproj_spark.models.storage import CARD, DESCRIPTION, load_model, model_files, read_files
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import LANGUAGES, Size, Transformer
from discproj_spark.resources import resource
from discproj_spark.text.languages import language_code, language_name
from discproj_spark.text.tokenise import tokeniser_name

RECOMMENDED = (
    "best-encoder", "best", "best-induced", "list-classifier", "induced-classifier",
    "list-crf", "induced-crf", "crf-intersect", "crf-refined", "list-all",
)  # fmt: skip
"""A run's folder stands for the first of these systems that it has. No gold has a say in it."""

_LARGE = "-encoder"
SHIPPED = frozenset([*LANGUAGES, *(lang + _LARGE for lang in LANGUAGES), "en-paper"])


def open_model(name: str | Path) -> Model:
    """A shipped model ("pl", "de-encoder"), a model's folder, or a run's recommended model."""
    if name not in SHIPPED:
        return load_model(model_folder(name))
    if _model_in(Path(name)):
        raise InputError(
            f"{name} names both a shipped model and a folder here. Write ./{name} for the folder. "
            "For the shipped model, give --lang in place of --model, or work in another folder."
        )
    return shipped_model(str(name))


def model_for(name: str | None, lang: str | None) -> Model:
    """The model that `--model` names, or else the shipped one of `--lang`. The two must agree."""
    if not lang:
        return open_model(name or "")
    code = code_of(lang)
    if not name and code not in LANGUAGES:
        raise InputError(no_model_for(language_name(code)))
    model = open_model(name) if name else shipped_model(code)
    if code_of(model.lang) != code:
        raise InputError(f"The model {name} tags {model.lang}, not {code}. Check --lang.")
    return model


def code_of(lang: str) -> str:
    """The code of the language that `--lang` names. Norwegian is taken for Bokmål."""
    if not (code := language_code(lang)):
        raise InputError(f"--lang {lang} is no language code. Give one such as en or de.")
    return "nb" if code == "no" else code


def shipped_model(name: str) -> Model:
    """A language's network, if it has one, joined with the transformer of the name's size."""
    lang = name.removesuffix(_LARGE)
    folder = resource("models", lang)
    model = load_model(folder) if folder.is_dir() else transformer_alone(lang)
    if isinstance(model, JoinedTagger) and name.endswith(_LARGE):
        return replace(model, transformer=Transformer("large"))
    return model


def transformer_alone(lang: str, size: Size = "small") -> JoinedTagger:
    """The tagger of a language that has no lexicon and no network."""
    return JoinedTagger(lang, None, {}, None, Transformer(size), tokeniser=tokeniser_name(lang))


def files_of(name: str | Path) -> Files:
    """The files of the model that `open_model` gives, with its card."""
    if name not in SHIPPED:
        return read_files(model_folder(name))
    own = resource("models", str(name).removesuffix(_LARGE), CARD)
    card = own if own.is_file() else resource("transformer", CARD)
    return model_files(open_model(name), card.read_text("utf-8"))


def with_options(
    model: Model, fast: bool, threshold: float | None, lexicon: str | Path | None
) -> Model:
    """The model as `--fast`, `--threshold` and `--lexicon` ask for it."""
    if fast:
        alone = model.network_alone if isinstance(model, JoinedTagger) else model
        if not isinstance(alone, NetworkTagger):
            raise InputError(
                f"--fast takes a network alone, and this model for {model.lang} has none. "
                "Leave it out, or train one with `discproj run`."
            )
        model = alone
    if threshold is not None:
        if not 0 < threshold < 1:
            raise InputError(f"--threshold is a probability between 0 and 1, and not {threshold}.")
        if not isinstance(model, FormTagger):
            raise InputError("A CRF has no threshold. Name another model.")
        model = replace(model, threshold=threshold)
    if lexicon is not None:
        from discproj_spark.models.curated import with_lexicon

        model = with_lexicon(model, lexicon)
    return model


def no_model_for(language: str) -> str:
    """What to say of a language that the transformer does not know."""
    return (
        f"No model is shipped for {language}. Make one from English parallel text with "
        "`discproj run --source FILE --target FILE --lang CODE --output RUN`, and tag with "
        f"--model RUN. The shipped languages are {', '.join(LANGUAGES)}."
    )


def model_folder(name: str | Path) -> Path:
    """The folder of a model, or of a run's recommended one. One in S3 or HDFS is copied here."""
    if ":/" in str(name) and not Path(name).exists():
        return _at_address(str(name))
    folder = Path(name).expanduser()
    if found := _model_in(folder):
        return found
    if not folder.exists() and (lang := str(name).removesuffix(_LARGE)).isalpha() and len(lang) < 4:
        raise InputError(no_model_for(lang))
    problem = "holds no model" if folder.is_dir() else "is no folder"
    raise InputError(
        f"{name} {problem}. Name a language's code such as de or de-encoder, a model's folder, "
        "or the folder of a run that has finished training."
    )


def _model_in(folder: Path) -> Path | None:
    places = (folder, *(folder / "models" / system for system in RECOMMENDED))
    return next((place for place in places if (place / DESCRIPTION).is_file()), None)


def _at_address(address: str) -> Path:
    from discproj_spark.files.fetch import fetch
    from discproj_spark.files.location import Location

    folder = Location.of(address)
    try:
        for place in (folder, *(folder / "models" / system for system in RECOMMENDED)):
            if (place / DESCRIPTION).exists():
                return fetch(str(place))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error}. {folder.advice}") from None
    raise InputError(
        f"{folder} holds no model. Name a model's folder, or the folder of a finished run."
    )
