"""A model on disk: a folder of plain data with a format version and a card."""

import json
import zlib
from importlib import import_module, resources
from pathlib import Path
from zipfile import BadZipFile

from discproj_spark.errors import InputError
from discproj_spark.tagging.tagger import Model

FORMAT = 1
"""Goes up whenever stored weights would be misread, as when a feature changes its meaning."""

KINDS = {"classifier": ("tagger", "Tagger"), "crf": ("crf", "CrfTagger")}
"""The module and class whose `read(folder, description)` loads each kind of model."""

RECOMMENDED = (
    "best",
    "best-induced",
    "list-classifier",
    "induced-classifier",
    "list-crf",
    "induced-crf",
    "crf-intersect",
    "crf-refined",
    "list-all",
)
"""A run's systems in order of preference. No gold has a say in it."""

_DESCRIPTION = "model.json"
_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, BadZipFile, zlib.error)
_SHIPPED = Path(str(resources.files("discproj_spark.resources"))) / "models"


def save_model(model: Model, folder: Path, card: str) -> None:
    """Write the model and its card, Markdown that names the training data and its terms.

    The same model always gives the same bytes. The description is written last, so an interrupted
    save is never taken for a model.
    """
    description = folder / _DESCRIPTION
    try:
        if (folder / "README.md").exists() and not description.exists():
            raise InputError(
                f"{folder} is no model, and the card would replace its README.md. "
                "Name a new folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        description.write_bytes(b"")
        data = {"format": FORMAT, "kind": model.kind, **model.write(folder)}
        (folder / "README.md").write_bytes(f"{card.strip()}\n".encode())
        text = json.dumps(data, ensure_ascii=False, indent=1, sort_keys=True)
        description.write_bytes(f"{text}\n".encode())
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Name another folder."
        ) from error


def load_model(folder: Path) -> Model:
    """The model that `save_model` wrote. Nothing in the folder is run as code."""
    try:
        description = json.loads((folder / _DESCRIPTION).read_bytes())
        if (found := description["format"]) != FORMAT:
            advice = "Upgrade discproj" if found > FORMAT else "Train it again"
            raise InputError(
                f"The model in {folder} has format {found}, and this version of discproj reads "
                f"format {FORMAT}. {advice}."
            )
        module, name = KINDS[description["kind"]]
        return getattr(import_module(f"{__package__}.{module}"), name).read(folder, description)
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise InputError(
            f"The model in {folder} is damaged: {cause}. Copy it again, or retrain it."
        ) from error


def locate_model(name_or_dir: str | Path) -> Path:
    """The folder of a shipped model ("en"), of a model, or of a run's recommended model.

    A shipped model's name wins over a folder of that name, which "./en" reaches.
    """
    shipped = sorted(path.parent.name for path in _SHIPPED.glob(f"*/{_DESCRIPTION}"))
    if name_or_dir in shipped:
        return _SHIPPED / name_or_dir
    folder = Path(name_or_dir).expanduser()
    for place in (folder, *(folder / "models" / system for system in RECOMMENDED)):
        if (place / _DESCRIPTION).is_file():
            return place
    problem = "holds no model" if folder.is_dir() else "is no folder"
    raise InputError(
        f"{name_or_dir} {problem}. Name a shipped model ({', '.join(shipped)}), a model's folder, "
        "or the folder of a run that has finished training."
    )
