"""Puts Firefox's driver from conda-forge beside this Python, since Debian has no package of it."""

import asyncio
import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract


async def install(folder):
    platforms, wanted = [rattler.Platform.current()], ["geckodriver ==0.37.1"]
    found = await rattler.Gateway().query(["conda-forge"], platforms, wanted, recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(rattler.Client(), record.url, folder, record.sha256)
    shutil.copy(folder / "bin" / "geckodriver", sysconfig.get_path("scripts"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(install(Path(folder)))
    os._exit(0)  # A thread of rattler's that is still at work crashes Python's own shutdown.
