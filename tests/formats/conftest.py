import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty cache for each test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("DISCPROJ_CACHE", str(folder))
    return folder


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes exactly as given, and returns the path as a string."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write


@pytest.fixture(scope="session")
def rows():
    """Reads a corpus as a run does."""
    from discproj_spark.corpus.reading import read_shards
    from discproj_spark.formats.parallel.settings import Corpus, Limits

    def rows(lang="de", limits=None, **settings):
        shards = read_shards([Corpus(**settings)], lang, limits or Limits(), 2500)
        return [row for shard in shards for block in shard for row in block.rows]

    return rows


@pytest.fixture(scope="session")
def sample():
    """The bundled sample's English and German lines."""
    from discproj_spark.resources import resource

    files = (resource("sample", f"sample.{lang}") for lang in ("en", "de"))
    return [file.read_text(encoding="utf-8").splitlines() for file in files]
