"""Files that ship in the wheel: the sample, the models, `conf/` and `schemas/`."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    """The path of a shipped file or folder."""
    return Path(str(files(__name__).joinpath(*parts)))
