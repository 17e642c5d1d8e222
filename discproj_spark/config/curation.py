"""`--lexicon` takes a list or a curated table. The table becomes the setting `curated`."""

import logging
from pathlib import Path

from discproj_spark.config.locations import Values, from_folder
from discproj_spark.config.run import NONE
from discproj_spark.errors import InputError
from discproj_spark.files.addresses import HIDDEN
from discproj_spark.formats.lexicons.lists import is_curated

log = logging.getLogger(__name__)


def with_table_apart(values: Values) -> Values:
    """One source's settings, with a table moved out of `lexicon`, so that it displaces no list."""
    if values.get("lexicon") in ("", NONE):
        return {"curated": NONE} | values
    if not _is_table(values):
        return values
    return {"curated" if key == "lexicon" else key: value for key, value in values.items()}


def earlier_settings(remembered: Values, given: Values) -> Values:
    """The same for a run's settings. 0.2.0 remembered a table as `lexicon`."""
    if "curated" in remembered or not remembered.get("lexicon"):
        return remembered
    if "curated" in given and _is_table(remembered) is None:
        log.warning("Leaving out %s, which cannot be read any more.", remembered["lexicon"])
        return remembered | {"lexicon": None}
    return with_table_apart(remembered)


def _is_table(values: Values) -> bool | None:
    """None if the file cannot be read, which the run reports when it checks its inputs."""
    location = from_folder(Path.cwd(), {"lexicon": values.get("lexicon")})["lexicon"]
    if not isinstance(location, str) or location.endswith(".xml") or HIDDEN in location:
        return False
    try:
        return is_curated(location)
    except InputError:
        return None
