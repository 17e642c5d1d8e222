"""What each release stored. All text, gold and verdicts in the archives are model-written.

`format-1.tar.xz` is release 0.1.0 (commit 22614a1): a run of the first 300 pairs of the bundled
sample, and a model that was trained on the sample's gold.

`0.2.0.tar.xz` is commit 3554b6e: a run of those pairs, continued with `curated.tsv`; a checked
sample of it, with the counts that it gave; and models of the kinds `network` and `encoder`. The
run's `best` and `best-induced` are of the kind `cascade`.

`continued-by-0.2.0.json` is what 0.2.0 remembered once it had continued the run of 0.1.0.

In both archives, `tags.json` holds what each model found in `text.txt`. On x86, 0.2.0 ran the
encoder in 8 bits, which moves a probability by up to 0.06. `encoder-tags.json` has its tags in 32
bits, as on a GPU or ARM.
"""

from pathlib import Path

import pytest

from discproj_spark.cli import main
from discproj_spark.files.archives import unpack
from discproj_spark.files.streams import EXPANSION

ARCHIVES = {"0.1.0": "format-1.tar.xz", "0.2.0": "0.2.0.tar.xz"}


@pytest.fixture(params=ARCHIVES)
def release(request, tmp_path, monkeypatch):
    """The version whose archive is unpacked in the working folder."""
    unpack(Path(__file__).with_name(ARCHIVES[request.param]), tmp_path / "project", EXPANSION)
    monkeypatch.chdir(tmp_path / "project")
    return request.param


@pytest.fixture
def discproj():
    def command(words, *more):
        with pytest.raises(SystemExit) as ended:
            main([*words.split(), *more])
        assert ended.value.code == 0

    return command
