"""Unpacking tar and zip archives: plain files only, within bounds, and never outside a folder."""

import re
import shutil
import tarfile
import zipfile
from pathlib import Path, PureWindowsPath
from typing import IO

from discproj_spark.errors import InputError
from discproj_spark.files.streams import DAMAGE, Allowance

ARCHIVE = re.compile(r"\.(zip|tgz|tbz2|txz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)

_COST_OF_A_MEMBER = 4096  # What an empty file takes on disk: it bounds the number of members.
_UNREADABLE = (tarfile.TarError, zipfile.BadZipFile, RuntimeError, OSError, *DAMAGE)


def unpack(archive: Path, folder: Path, expansion: int) -> None:
    """Write the archive's files into the folder. Links and devices are left out."""
    allowance = Allowance(archive, expansion)

    def write(name: str, size: int, content: IO[bytes] | None) -> None:
        allowance.spend(_COST_OF_A_MEMBER + size)
        path = PureWindowsPath(name)  # It takes either kind of slash.
        if path.anchor or ".." in path.parts:
            raise InputError(
                f"{archive} has a member whose name leads out of the archive: {name!r}. "
                "Pack it again with relative names."
            )
        if content:
            file = folder.joinpath(*path.parts)
            file.parent.mkdir(parents=True, exist_ok=True)
            with content, file.open("wb") as target:
                shutil.copyfileobj(content, target)

    folder.mkdir()
    try:
        if archive.suffix.lower() == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                for entry in zipped.infolist():
                    is_file = not entry.filename.endswith(("/", "\\"))
                    write(entry.filename, entry.file_size, zipped.open(entry) if is_file else None)
        else:
            with tarfile.open(archive) as tar:
                for each in tar:
                    write(each.name, each.size, tar.extractfile(each) if each.isfile() else None)
    except _UNREADABLE as error:
        cause = str(error).split("\n")[0].rstrip(":")
        raise InputError(
            f"Cannot unpack {archive}: {cause}. Check that it is a whole archive."
        ) from error
