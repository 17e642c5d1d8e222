"""Downloads from a web server on loopback, and the secrets of addresses."""

import gzip
import io
import os
import tarfile
import threading
import traceback
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from discproj_spark.config import load_config
from discproj_spark.corpus.expansion import expand
from discproj_spark.errors import DiscprojError, InputError
from discproj_spark.files.addresses import redact, with_secrets_hidden
from discproj_spark.files.fetch import fetch
from discproj_spark.pipeline import run_pipeline
from discproj_spark.resources import resource


def tgz(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for name, data in members.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a", b"text")
    return content.getvalue()


@pytest.fixture
def server(monkeypatch, tmp_path):
    """It answers with each of `failures` first, and cuts the next answers after `cuts` bytes."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("DISCPROJ_CACHE", str(tmp_path / "cache"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            web.requests.append(self.path)
            if web.failures or self.path not in web.files:
                self.send_error(web.failures.pop(0) if web.failures else 404)
                return
            body, etag = web.files[self.path], web.headers.get("ETag")
            resumes = etag and self.headers["If-Range"] == etag
            body = body[int(self.headers["Range"][6:-1]) :] if resumes else body
            self.send_response(206 if resumes else 200)
            for name, value in ({"Content-Length": len(body)} | web.headers).items():
                if value:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: web.cuts.pop(0)] if web.cuts else body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        web.files, web.headers, web.requests, web.failures, web.cuts = {}, {}, [], [], []
        web.address = f"http://127.0.0.1:{web.server_port}"
        threading.Thread(target=web.serve_forever, args=[0.01], daemon=True).start()
        yield web
        web.shutdown()


def test_the_shipped_config_fetches_its_archive_once(server):
    members = {"europarl-v7.fr-en.en": b"a\n", "europarl-v7.fr-en.fr": b"A\n"}
    server.files["/europarl/v7/fr-en.tgz"] = tgz(members)
    [shipped] = load_config("europarl", {"lang": "fr"}).corpus
    local = {
        side: server.address + getattr(shipped, side).removeprefix("https://www.statmt.org")
        for side in ("source", "target")
    }
    for _ in range(2):
        [corpus] = expand(shipped.model_copy(update=local), "fr")
        assert [file.read_bytes() for file in corpus.files] == [b"a\n", b"A\n"]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("name", "whole", "is_announced"),
    [
        ("a.txt", b"text " * 99, True),
        ("a.gz", gzip.compress(b"text"), False),
        ("a.tgz", tgz({"a": b"text"}), False),
        ("a.zip", zipped(), False),
    ],
    ids=range(4),
)
def test_a_broken_download_is_tried_five_times_and_never_kept(server, name, whole, is_announced):
    server.files[f"/{name}"], server.cuts = whole, [-10] * 7
    server.headers = {} if is_announced else {"Content-Length": None}
    with pytest.raises(DiscprojError, match=name) as failure:
        fetch(f"{server.address}/{name}")
    assert (failure.value.exit_status, len(server.requests)) == (1, 5)
    path = fetch(f"{server.address}/{name}")
    assert path.read_bytes() == whole if path.is_file() else (path / "a").read_bytes() == b"text"


def test_a_download_goes_on_where_it_broke(server):
    server.files["/a.txt"] = whole = os.urandom(500_000)
    server.headers, server.cuts = {"ETag": '"1"'}, [200_000] * 5
    assert fetch(f"{server.address}/a.txt").read_bytes() == whole


@pytest.mark.parametrize(("name", "layers"), [("a.txt", 1), ("a.gz", 1), ("a.gz", 2)])
def test_a_content_encoding_is_told_from_the_files_own_compression(server, name, layers):
    body = b"text"
    for _ in range(layers):
        body = gzip.compress(body)
    server.files[f"/{name}"], server.headers = body, {"Content-Encoding": "gzip"}
    content = fetch(f"{server.address}/{name}").read_bytes()
    assert (gzip.decompress(content) if name == "a.gz" else content) == b"text"


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_tried_five_times_with_growing_pauses(server, monkeypatch, status):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    server.failures, server.files["/a.txt"] = [status] * 7, b"a"
    with pytest.raises(DiscprojError, match=f"HTTP {status}") as failure:
        fetch(f"{server.address}/a.txt")
    assert (len(server.requests), pauses, failure.value.exit_status) == (5, [1, 2, 4], 1)
    assert fetch(f"{server.address}/a.txt").read_text() == "a"


def test_credentials_reach_no_message_log_or_path(server, caplog):
    address = server.address.replace("//", "//me:sesame@") + "/a.txt?token=sesame"
    with pytest.raises(InputError, match="HTTP 404") as refusal:
        fetch(address)
    server.files["/a.txt?token=sesame"] = b"a"
    shown = [*traceback.format_exception(refusal.value), str(fetch(address)), caplog.text]
    assert "a.txt" in caplog.text
    assert "sesame" not in "".join(shown)


@pytest.mark.parametrize(
    ("location", "shown", "recorded"),
    [
        ("https://me:p@ss@h/a.tgz?sig=1#b", "https://h/a.tgz#b", "https://***@h/a.tgz?sig=***#b"),
        ("s3://key:se/cret@bucket/a?.en", "s3://bucket/a?.en", "s3://***@bucket/a?.en"),
        ("http://h/export?gid=2&format=tsv", "http://h/export", None),
        ("http://h/f?v=1&X-Amz-Signature=ab", "http://h/f", "http://h/f?v=1&X-Amz-Signature=***"),
        ("http://h/f?0123456789abcdef", "http://h/f", "http://h/f?***"),
        ("http://h/data@v1/f", None, None),
        ("http://h:8000/data@v1/f", None, None),
        ("http://[::1]:80/data@v1/f", None, None),
        ("me@home/a?.en", None, None),
    ],
)
def test_only_secrets_are_left_out_of_an_address(location, shown, recorded):
    assert redact(location) == (shown or location)
    assert with_secrets_hidden(location) == (recorded or location)


def test_a_run_remembers_an_address_and_asks_again_for_its_secret(server, tmp_path):
    terms = "See https://example.org/terms?v=2, or write to me@example.org"
    corpus = {"source": "sample.en", "target": "sample.de"}
    options = {"corpus": [{side: str(resource("sample", name)) for side, name in corpus.items()}]}
    folder = {"output": str(tmp_path / "out")}
    plain, signed = f"{server.address}/data@v1/export?gid=2", f"{server.address}/f?token=sesame"

    run_pipeline(
        load_config(None, options | folder | {"lexicon": plain, "terms": [terms]}), "ingest"
    )
    config = load_config(None, folder)
    assert (config.lexicon, config.terms) == (plain, [terms])

    run_pipeline(load_config(None, folder | {"gold": signed}), "ingest")
    assert "sesame" not in (tmp_path / "out/.discproj/settings.json").read_text()
    with pytest.raises(InputError, match=r"token=\*\*\*.*Give the whole address again"):
        load_config(None, folder)
    assert load_config(None, folder | {"gold": signed}).gold == signed
