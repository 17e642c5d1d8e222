"""A model as files of plain data, with a format version and a card."""

import json
import zlib
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile

from discproj_spark.errors import InputError
from discproj_spark.models.protocol import Files, Model

KINDS = {
    "classifier": ("tagger", "Tagger"),
    "crf": ("crf", "CrfTagger"),
    "network": ("network.tagger", "NetworkTagger"),
    "transformer": ("transformer.tagger", "JoinedTagger"),
    "cascade": ("retired.cascade", "CascadeTagger"),
    "encoder": ("retired.encoder", "EncoderTagger"),
}
"""The module and class of each kind of model. A module is imported only when it is needed."""

DESCRIPTION, CARD = "model.json", "README.md"
_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, BadZipFile, zlib.error)


def model_files(model: Model, card: str) -> Files:
    """The model and its card, which names the training data and its terms. The bytes never vary."""
    description, weights = model.to_files()
    description |= {"format": model.format, "kind": model.kind}
    description["made_with"] = {name: version(name) for name in ("discproj-spark", "spacy")}
    text = json.dumps(description, ensure_ascii=False, indent=1, sort_keys=True)
    return {**weights, CARD: f"{card.strip()}\n".encode(), DESCRIPTION: f"{text}\n".encode()}


def model_from(files: Files, place: object) -> Model:
    """The model in the files, which messages say are in `place`. Nothing is run as code."""
    try:
        description = json.loads(files[DESCRIPTION])
        if description["kind"] not in KINDS:
            raise InputError(f"The model in {place} is of an unknown kind. Upgrade discproj.")
        module, name = KINDS[description["kind"]]
        kind: type[Model] = getattr(import_module(f"{__package__}.{module}"), name)
        if (found := description["format"]) > kind.format:
            raise InputError(
                f"The model in {place} has format {found}, and this version of discproj reads "
                f"up to format {kind.format}. Upgrade discproj."
            )
        return kind.from_files(description, files)
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise InputError(
            f"The model in {place} is damaged: {cause}. Copy it again, or retrain it."
        ) from error


def check_writable(folder: Path) -> None:
    """Stop if a model in this folder would replace or hide anything but an earlier model."""
    if (folder / "run.json").exists() or (folder / "delta").is_dir():
        raise InputError(f"{folder} is a run, whose taggers a model would hide. Name a new folder.")
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a new folder.")
    description = folder / DESCRIPTION
    if description.exists():
        content = description.read_bytes()  # An interrupted save leaves it empty.
        is_ours = not content or any(f'"kind": "{kind}"'.encode() in content for kind in KINDS)
        taken = None if is_ours else DESCRIPTION
    else:
        taken = CARD if (folder / CARD).exists() else None
    if taken:
        raise InputError(
            f"{folder} is no model of discproj's, and its {taken} would be replaced. "
            "Name a new folder."
        )


def save_model(model: Model, folder: Path, card: str) -> None:
    """Write the files. The description comes last, so an interrupted save is no model."""
    try:
        check_writable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / DESCRIPTION).write_bytes(b"")
        for name, content in model_files(model, card).items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Name another folder."
        ) from error


def read_files(folder: Path) -> Files:
    """The files of a model's folder."""
    try:
        return {file.name: file.read_bytes() for file in sorted(folder.iterdir()) if file.is_file()}
    except OSError as error:
        raise InputError(f"Cannot read the model in {folder}: {error.strerror}.") from error


def load_model(folder: Path) -> Model:
    """The model that `save_model` wrote."""
    return model_from(read_files(folder), folder)
