"""The files that people open in a run's folder, and the record of which of them are ours."""

import json
import logging
from hashlib import sha256
from pathlib import Path
from typing import Any

from discproj_spark.errors import InputError
from discproj_spark.files.location import Location

DESCRIPTION = "run.json"
NAMES = ["lexicon.tsv", "lexicon.xml", "lexicon.meta.json", "report.html", DESCRIPTION]

log = logging.getLogger(__name__)


class PublishedFiles:
    """Replaces or deletes a file only if its content is what a run once wrote there.

    `run.json` lists the checksums too, for a copy of the folder that lacks the hidden record.
    """

    def __init__(self, run: Location) -> None:
        self._run = run
        self._record = run / ".discproj" / "published.json"
        record, description = self._record.read_json(), (run / DESCRIPTION).read_json()
        self._stamp: str | None = record.get("stamp")
        self._ours: dict[str, list[str]] = record.get("files") or description.get("files", {})
        self._is_run = bool(record) or {"settings", "stages"} <= description.keys()

    def are_current(self, stamp: str) -> bool:
        """Whether all were written under this stamp, and are still there."""
        present = all((self._run / path).exists() for path in self._ours)
        return self._stamp == stamp and present and bool((self._run / DESCRIPTION).read_json())

    def check(self, paths: list[str] | None = None) -> None:
        """Refuse to go on if someone else's file stands where one of ours would go."""
        for path in self._others(paths or [*NAMES, *self._ours]):
            if self._ours or not self._is_run:
                curated = ", and pass it with --lexicon if you curated it"
                advice = curated if "lexicon" in path else ""
                raise InputError(
                    f"{self._run / path} was edited or is not discproj's, and this run would "
                    f"replace it. Move it elsewhere{advice}, or choose another output."
                )

    def replace(
        self, files: dict[str, bytes], description: dict[str, Any], stamp: str, drafts: Path
    ) -> None:
        """Put these files in place of the last ones. A crash at any point leaves them ours."""
        self.check([*files, *self._ours])
        self._set_aside([*files])
        before = self._ours
        after = {path: [sha256(content).hexdigest()] for path, content in files.items()}
        text = json.dumps(description | {"files": after}, indent=2, ensure_ascii=False)
        files = files | {DESCRIPTION: text.encode()}
        for number, content in enumerate(files.values()):
            (drafts / str(number)).write_bytes(content)
        self._save(None, {p: before.get(p, []) + after.get(p, []) for p in before | after})
        for number, path in enumerate(files):
            (self._run / path).take(drafts / str(number))
        gone = before.keys() - files.keys()
        if names := sorted({"/".join(p.split("/")[:2]) for p in gone if p.endswith("model.json")}):
            log.warning("Removing %s, which these settings do not make.", ", ".join(names))
        for path in gone:
            (self._run / path).delete()
        self._save(stamp, after)

    def _others(self, paths: list[str]) -> list[str]:
        """Those of the files that are there, with content that no run is known to have written."""
        return [
            path
            for path in dict.fromkeys(paths)
            if not (path == DESCRIPTION and self._is_run)
            and (file := self._run / path).exists()
            and sha256(file.read()).hexdigest() not in self._ours.get(path, [])
        ]

    def _set_aside(self, paths: list[str]) -> None:
        """With no checksums, nothing tells whether a run's files were edited, so they are kept."""
        models = [f"models/{path}" for path, _ in (self._run / "models").files()]
        if self._is_run and not self._ours and (unknown := self._others([*paths, *models])):
            log.info("Keeping the earlier files in %s", self._run / "previous")
            for path in unknown:
                (self._run / path).move_to(self._run / "previous" / path)

    def _save(self, stamp: str | None, ours: dict[str, list[str]]) -> None:
        self._stamp, self._ours = stamp, ours
        self._record.write(json.dumps({"stamp": stamp, "files": ours}, indent=1).encode())
