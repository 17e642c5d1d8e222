"""Hadoop's configuration, from spark-submit's JVM or else from the files in HADOOP_CONF_DIR."""

import getpass
import os
import re
from pathlib import Path

from lxml import etree

from discproj_spark.errors import InputError

cluster_settings: dict[str, str] = {}
"""What spark-submit's JVM has, which wins over the files."""

_VARIABLE = re.compile(r"\$\{([^}$ ]+)\}")
_DEEPEST_VARIABLE = 20  # as in Hadoop


def hadoop_settings() -> dict[str, str]:
    """All settings, with `xi:include` and `${name}` expanded."""
    home = os.environ.get("HADOOP_HOME")
    folder = os.environ.get("HADOOP_CONF_DIR") or (home and f"{home}/etc/hadoop")
    found: dict[str, str] = {}
    for name in ("core-site.xml", "hdfs-site.xml"):
        if folder and Path(folder, name).is_file():
            found |= _properties(Path(folder, name))
    return {key: _expanded(value, found) for key, value in found.items()} | cluster_settings


def _properties(file: Path) -> dict[str, str]:
    try:
        tree = etree.parse(file)
        tree.xinclude()
    except etree.LxmlError as error:
        raise InputError(f"Cannot read {file}: {error}. Check HADOOP_CONF_DIR.") from None
    properties = tree.iter("property")
    return {p.findtext("name", "").strip(): p.findtext("value", "").strip() for p in properties}


def _expanded(value: str, settings: dict[str, str]) -> str:
    """A variable is a setting, `user.name`, `env.NAME` or `env.NAME:-DEFAULT`. Others stay."""

    def replacement(found: re.Match[str]) -> str:
        if found[1].startswith("env."):
            name, has_default, default = found[1].removeprefix("env.").partition(":-")
            return os.environ.get(name) or (default if has_default else found[0])
        return getpass.getuser() if found[1] == "user.name" else settings.get(found[1], found[0])

    for _ in range(_DEEPEST_VARIABLE):
        value = _VARIABLE.sub(replacement, value)
    return value
