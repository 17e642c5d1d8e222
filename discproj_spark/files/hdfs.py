"""HDFS as a pyarrow file system, on hdfs-native: the client inside `deltalake`, with no JVM."""

import errno
import io
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import pyarrow as pa
from filelock import Timeout
from hdfs_native import Client, FileStatus, FileWriter, WriteOptions
from pyarrow import fs

from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.hadoop import hadoop_settings

_CLIENT_SETTINGS = (
    "dfs.", "fs.defaultFS", "fs.viewfs.", "fs.permissions.", "hadoop.rpc.",
    "hadoop.security.authentication", "hadoop.security.key.provider.path",
)  # fmt: skip
_DEFAULT_PORT = 8020
_USUAL_UMASK = 0o022

LEASE_SECONDS = 70
"""A dead client's lease lapses after a minute."""

# By default a client tries for minutes, to outlast a failover. A wrong address should show at once.
_IMPATIENT = {
    "dfs.client.failover.max.attempts": "6",
    "dfs.client.failover.sleep.max.millis": "500",
}
_REFUSALS = {
    "AlreadyBeingCreated|RecoveryInProgress|FileAlreadyExists": errno.EEXIST,
    "FileNotFound": errno.ENOENT,
    "is not a directory|ParentNotDirectory": errno.ENOTDIR,
    "AccessControl": errno.EACCES,
    "QuotaExceeded": errno.EDQUOT,
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hdfs:
    """How to reach a name service. Executors get all of it, and so need no files of their own."""

    prefix: str
    """Such as `hdfs://namenode:8020`."""
    settings: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    user: str | None = None
    """Without Kerberos, who we are. A container's own user is the NodeManager's."""

    advice = "Check the address, HADOOP_CONF_DIR and your permissions."

    @classmethod
    def configured(cls, scheme: str, authority: str) -> "Hdfs":
        """The name service at the authority, or with none the cluster's default one."""
        settings = {k: v for k, v in hadoop_settings().items() if k.startswith(_CLIENT_SETTINGS)}
        prefix = f"{scheme}://{authority}" if authority else settings.get("fs.defaultFS", "")
        if not prefix.startswith(("hdfs://", "viewfs://")):
            raise InputError(
                f"An address such as {scheme}:/x names no NameNode, and Hadoop's configuration has "
                f"no default one. Write {scheme}://HOST:PORT/x, or set HADOOP_CONF_DIR."
            )
        prefix = prefix.rstrip("/")
        host = re.fullmatch(r"hdfs://([^:]+)", prefix)
        if host and f"dfs.ha.namenodes.{host[1]}" not in settings:
            prefix += f":{_DEFAULT_PORT}"
        return cls(prefix, tuple(settings.items()), os.environ.get("HADOOP_USER_NAME"))

    @property
    def umask(self) -> int:
        """`fs.permissions.umask-mode`, which is octal or lists what is allowed: `u=rwx,g=rx,o=`."""
        text = dict(self.settings).get("fs.permissions.umask-mode", "").strip()
        if "=" not in text:
            return int(text, 8) if text else _USUAL_UMASK
        allowed = 0
        for whom, rights in re.findall(r"([ugoa]*)=([rwx]*)", text):
            classes = {"u": 0o700, "g": 0o070, "o": 0o007, "a": 0o777}
            bits = {"r": 0o444, "w": 0o222, "x": 0o111}
            allowed |= sum(map(classes.__getitem__, whom or "a")) & sum(bits[r] for r in rights)
        return 0o777 & ~allowed

    def apply_umask(self, folder: str) -> None:
        """Set the mode of the folder's files. Those of other users stay as they are."""
        mode = 0o666 & ~self.umask
        with _as_os_errors():
            for file in _client(self).list_status(folder) if self.umask != _USUAL_UMASK else []:
                if not file.isdir and file.permission != mode:
                    with suppress(PermissionError), _as_os_errors():
                        _client(self).set_permission(file.path, mode)

    def create(self, path: str, *, overwrite: bool) -> "_Writer":
        """A new file, and its folders."""
        self.make_folder(path.rpartition("/")[0] or "/")
        options = WriteOptions(permission=0o666 & ~self.umask, overwrite=overwrite)
        with _as_os_errors():
            return _Writer(_client(self).create(path, options))

    def make_folder(self, path: str) -> None:
        """A folder, and those above it."""
        with _as_os_errors():
            _client(self).mkdirs(path, 0o777 & ~self.umask, create_parent=True)

    def filesystem(self) -> fs.FileSystem:
        """pyarrow's client, which reads and writes the files."""
        return fs.PyFileSystem(_Handler(self))

    def storage_options(self) -> dict[str, str]:
        """The settings of `deltalake`, which commits."""
        return dict(self.settings)

    def check(self) -> None:
        """Stop with the cause if the NameNode does not answer."""
        impatient = replace(self, settings=(*self.settings, *_IMPATIENT.items()))
        try:
            _client(impatient).get_file_info("/")
        except (OSError, RuntimeError) as error:
            raise DiscprojError(
                f"Cannot reach {self.prefix}: {_cause(error)}. {self.advice}"
            ) from None

    @contextmanager
    def lease(self, path: str) -> Iterator[None]:
        """Hold a file open for writing, which the NameNode grants to one client at a time."""
        with suppress(FileExistsError), _as_os_errors():
            self.create(path, overwrite=False).close()
        deadline, waited = time.monotonic() + LEASE_SECONDS, False
        while True:
            try:
                with _as_os_errors():
                    writer = _Writer(_client(self).append(path))
                break
            except FileExistsError:
                if time.monotonic() > deadline:
                    raise Timeout(path) from None
            if not waited:
                log.info("Waiting for %s. A killed run's lock lapses after a minute.", path)
            waited = True
            time.sleep(1)
        with closing(writer):
            yield


@cache
def _client(hdfs: Hdfs) -> Client:
    if hdfs.user:
        os.environ["HADOOP_USER_NAME"] = hdfs.user
    return Client(hdfs.prefix, dict(hdfs.settings))


def _cause(error: Exception) -> str:
    """The message, without the Java exception's name and stack trace."""
    message = re.sub(r'^\w+\("[\w.]+", "', "", str(error))
    return re.split(r"\\n|\n", message)[0].replace('\\"', '"')


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Most of the NameNode's refusals arrive as a RuntimeError that names a Java exception."""
    try:
        yield
    except RuntimeError as error:
        code = next((_REFUSALS[s] for s in _REFUSALS if re.search(s, str(error))), errno.EIO)
        raise OSError(code, _cause(error)) from None  # The code picks the subclass.


class _Writer:
    """A file that is closed at most once, and never after a failed write.

    hdfs-native would try again for minutes to complete a file whose last block it has lost.
    """

    def __init__(self, file: FileWriter) -> None:
        self.file, self.closed = file, False
        io.RawIOBase.close(file)  # This only keeps its finaliser from closing it.

    @_as_os_errors()
    def write(self, content: bytes) -> None:
        self.closed = True
        self.file.write(content)
        self.closed = False

    @_as_os_errors()
    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.file.close()


@dataclass(frozen=True)
class _Handler(fs.FileSystemHandler):
    """What `Location` needs of pyarrow's interface. fsspec's adapter has no replacing rename."""

    hdfs: Hdfs

    def get_type_name(self) -> str:
        return "hdfs"

    def normalize_path(self, path: str) -> str:
        return path

    def get_file_info(self, paths: list[str]) -> list[fs.FileInfo]:
        def info(path: str) -> fs.FileInfo:
            with suppress(FileNotFoundError, NotADirectoryError), _as_os_errors():
                return _info(_client(self.hdfs).get_file_info(path or "/"))
            return fs.FileInfo(path, fs.FileType.NotFound)

        return list(map(info, paths))

    def get_file_info_selector(self, selector: fs.FileSelector) -> list[fs.FileInfo]:
        folder = selector.base_dir or "/"
        with suppress(FileNotFoundError), _as_os_errors():
            return list(map(_info, _client(self.hdfs).list_status(folder, selector.recursive)))
        return []

    def create_dir(self, path: str, recursive: bool) -> None:
        self.hdfs.make_folder(path)

    @_as_os_errors()
    def delete_file(self, path: str) -> None:
        _client(self.hdfs).delete(path)

    @_as_os_errors()
    def move(self, source: str, target: str) -> None:
        _client(self.hdfs).rename(source, target, overwrite=True)

    @_as_os_errors()
    def open_input_file(self, path: str) -> pa.NativeFile:
        return pa.PythonFile(_client(self.hdfs).read(path), "r")

    open_input_stream = open_input_file

    def open_output_stream(self, path: str, metadata: Any) -> pa.NativeFile:
        return pa.PythonFile(self.hdfs.create(path, overwrite=True), "w")

    def _unused(self, *arguments: Any, **options: Any) -> None:
        raise NotImplementedError

    copy_file = open_append_stream = _unused
    delete_dir = delete_dir_contents = delete_root_dir_contents = _unused


def _info(status: FileStatus) -> fs.FileInfo:
    kind = fs.FileType.Directory if status.isdir else fs.FileType.File
    nanoseconds = status.modification_time * 1_000_000
    return fs.FileInfo(status.path, kind, mtime_ns=nanoseconds, size=status.length)
