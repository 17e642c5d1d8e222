"""The base of every group of settings. Each group lives beside the code that reads it."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Immutable and validated. A docstring under a field describes it in docs/settings.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
