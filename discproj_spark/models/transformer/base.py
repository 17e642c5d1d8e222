"""The pretrained XLM-R under the large size: where its weights are, and that they are the ones."""

import logging
import os
from functools import cache
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path

from discproj_spark.errors import DiscprojError, InputError

NAME, REVISION = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
SHA256 = {
    "config.json": "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
    "model.safetensors": "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
}
"""All the files that it needs. Its tokeniser is shipped with the package."""

FOLDER_VARIABLE = "DISCPROJ_ENCODER"
"""The environment variable that names a folder with those files, in place of the hub."""

log = logging.getLogger(__name__)


def require_extra(purpose: str, *more: str) -> None:
    """Stop unless the extra `[encoder]` is installed, with these further modules of it."""
    if not all(map(find_spec, ("torch", "transformers", "peft", *more))):
        raise InputError(
            f"{purpose} needs the extra [encoder], which brings PyTorch. Install it with "
            "`pip install '.[encoder]'` or `make install-encoder`, on any executors too."
        )


def base_folder(sent: str | None = None) -> Path:
    """The folder of the weights, which are downloaded on first use unless a driver `sent` them."""
    require_extra("The large transformer")
    named = sent or os.environ.get(FOLDER_VARIABLE)
    return _checked(Path(named).expanduser() if named else _from_hub())


@cache
def _from_hub() -> Path:
    """A cached file of a pinned revision is not asked for again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not all(try_to_load_from_cache(NAME, file, revision=REVISION) for file in SHA256):
        log.info("Downloading %s (1.1 GB), once", NAME)
    try:
        paths = [hf_hub_download(NAME, file, revision=REVISION) for file in SHA256]
    except Exception as error:  # The hub's errors and its HTTP client's share no narrower class.
        raise DiscprojError(
            f"Cannot get {NAME} from the Hugging Face hub ({type(error).__name__}). "
            f"Try again, or set {FOLDER_VARIABLE} to a folder that holds it."
        ) from error
    return Path(paths[0]).parent


@cache
def _checked(folder: Path) -> Path:
    way_out = f"Put that of {NAME} there, or name another folder in {FOLDER_VARIABLE}."
    for name, expected in SHA256.items():
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}. {way_out}")
        with (folder / name).open("rb") as file:
            if file_digest(file, "sha256").hexdigest() != expected:
                raise InputError(f"{folder / name} is damaged, or another model's. {way_out}")
    return folder
