"""A file or folder: on a local disk, in an S3 store or in HDFS."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname
from uuid import uuid4

from filelock import FileLock
from pyarrow import fs

from discproj_spark.errors import InputError
from discproj_spark.files.addresses import ADDRESS, redact
from discproj_spark.files.hdfs import Hdfs
from discproj_spark.files.s3 import S3


@dataclass(frozen=True)
class Location:
    """A path in a file system. It pickles with all that an executor needs to reach it."""

    filesystem: fs.FileSystem
    path: str
    store: S3 | Hdfs | None = None

    @classmethod
    def of(cls, address: str | Path) -> "Location":
        """The location of a path, or of a `file:`, `s3:`, `s3a:`, `hdfs:` or `viewfs:` address."""
        parts = ADDRESS.match(str(address))
        if not parts or parts["scheme"].lower() == "file":
            path = url2pathname(urlsplit(str(address)).path) if parts else address
            return cls(fs.LocalFileSystem(), str(Path(path).expanduser().resolve()))
        scheme, host, path = parts["scheme"].lower(), parts["host"] or "", parts["path"]
        if scheme in ("hdfs", "viewfs"):
            hdfs = Hdfs.configured(scheme, host)
            hdfs.check()
            return cls(hdfs.filesystem(), re.sub("/+", "/", path).rstrip("/"), hdfs)
        if scheme not in ("s3", "s3a"):
            mounted = " On Databricks, give the mounted path /dbfs/…." if scheme == "dbfs" else ""
            raise InputError(
                f"{scheme}: addresses are not supported. "
                f"Give a path, or an s3:// or hdfs:// address.{mounted}"
            )
        if redact(str(address)) != str(address):
            raise InputError(
                "An S3 address must not hold credentials. "
                "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."
            )
        if not host:
            raise InputError(f"{address} names no bucket. Write s3://BUCKET/PATH.")
        s3 = S3.configured(host)
        return cls(s3.filesystem(), host + path.rstrip("/"), s3)

    def __truediv__(self, name: str) -> "Location":
        return replace(self, path=f"{self.path}/{name}")

    def __str__(self) -> str:
        return self.store.prefix + self.path if self.store else self.path

    @property
    def is_local(self) -> bool:
        """Whether it is on a disk, where any library can open its path."""
        return isinstance(self.filesystem, fs.LocalFileSystem)

    @property
    def has_locks(self) -> bool:
        """Whether it has locks, folders and atomic renames, as disks and HDFS do."""
        return self.is_local or isinstance(self.store, Hdfs)

    @property
    def for_spark(self) -> str:
        """The address under which Hadoop knows it."""
        return re.sub("^s3:", "s3a:", str(self)) if self.store else f"file://{self.path}"

    @property
    def storage_options(self) -> dict[str, str]:
        """The settings with which `deltalake` reaches it."""
        return self.store.storage_options() if self.store else {}

    @property
    def advice(self) -> str:
        """What to check when it cannot be reached."""
        return self.store.advice if self.store else "Check the path."

    @property
    def name(self) -> str:
        """The last part of the path."""
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        """The folder that holds it."""
        return replace(self, path=self.path.rpartition("/")[0])

    def exists(self) -> bool:
        """Whether there is such a file or folder."""
        return self.filesystem.get_file_info(self.path).type != fs.FileType.NotFound

    def files(self) -> Iterator[tuple[str, fs.FileInfo]]:
        """Every file below this folder, with its path from here."""
        selector = fs.FileSelector(self.path, allow_not_found=True, recursive=True)
        for info in sorted(self.filesystem.get_file_info(selector), key=lambda info: info.path):
            if info.is_file:
                yield info.path.removeprefix(f"{self.path}/"), info

    def read(self) -> bytes:
        """The file's content."""
        with self.filesystem.open_input_stream(self.path, compression=None) as file:
            return file.read()

    def read_json(self) -> dict[str, Any]:
        """The file's JSON object, or an empty one if the file is missing or damaged."""
        try:
            return dict(json.loads(self.read()))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            return {}

    def write(self, content: bytes) -> None:
        """Replace this small file in one step."""
        self.parent.make_folder()
        with tempfile.TemporaryDirectory(dir=self.parent.path if self.is_local else None) as folder:
            Path(folder, "draft").write_bytes(content)
            self.take(Path(folder, "draft"))

    def take(self, file: Path) -> None:
        """Replace this file, in one step, by a local one that is used up."""
        if self.is_local:
            Location.of(file).move_to(self)
            return
        # An object appears whole, but a file in HDFS can be seen while it grows.
        upload = self.parent / f".{self.name}.{uuid4().hex}" if self.has_locks else self
        with (
            file.open("rb") as source,
            self.filesystem.open_output_stream(upload.path, compression=None) as target,
        ):
            shutil.copyfileobj(source, target, 8 << 20)
        if upload is not self:
            upload.move_to(self)
        file.unlink()

    def move_to(self, other: "Location") -> None:
        """Rename the file."""
        other.parent.make_folder()
        self.filesystem.move(self.path, other.path)

    def make_folder(self) -> None:
        """Make this folder. An object store needs none."""
        if self.has_locks:
            self.filesystem.create_dir(self.path)

    def apply_umask(self) -> None:
        """In HDFS, give this folder's files the mode that Hadoop would. `deltalake` does not."""
        if isinstance(self.store, Hdfs):
            self.store.apply_umask(self.path)

    def delete(self) -> None:
        """Delete the file, and on a disk its folder if that leaves it empty."""
        with suppress(FileNotFoundError):
            self.filesystem.delete_file(self.path)
        if self.is_local:
            with suppress(OSError):
                Path(self.parent.path).rmdir()

    def lock(self) -> AbstractContextManager[object]:
        """Hold this file as a lock that ends with the process, or raise `filelock.Timeout`.

        An object store has no locks: there, the later of two commits fails.
        """
        if isinstance(self.store, Hdfs):
            return self.store.lease(self.path)
        return FileLock(self.path, blocking=False) if self.is_local else nullcontext()
