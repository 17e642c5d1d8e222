import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from discproj_spark.corpus.expansion import expand
from discproj_spark.errors import InputError
from discproj_spark.files.fetch import fetch
from discproj_spark.files.remote import list_objects, mirror
from discproj_spark.formats.parallel.records import Pair
from discproj_spark.formats.parallel.settings import Corpus


def tgz(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as tar:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, Path):
                member.type, member.linkname, data = tarfile.SYMTYPE, str(data), b""
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def names(lang="de", **settings):
    return [corpus.name for corpus in expand(Corpus(**settings), lang)]


def test_a_path_with_spaces_umlauts_and_brackets(rows, write, tmp_path):
    source, target = write("für [1]/a #1?.en", "a\n"), write("für [1]/a #1?.de", "A\n")
    assert rows(source=source, target=target) == [Pair(1, "a", "A", {})]
    assert len(rows(source=f"{tmp_path}/für [1]/*.en", target=f"{tmp_path}/für [1]/*.de")) == 1


def test_a_new_file_changes_no_other_name(write, tmp_path):
    patterns = {"source": f"{tmp_path}/*/t.en", "target": f"{tmp_path}/*/t.{{lang}}"}
    write("b/t.en", "a"), write("b/t.de", "A")
    assert names(**patterns, name="x") == ["x/b/t"]
    write("a/t.en", "a")
    with pytest.raises(InputError, match=r"a/t\.en has no counterpart"):
        names(**patterns)
    write("a/t.de", "A")
    assert names(**patterns, name="x") == ["x/a/t", "x/b/t"]
    assert names(path=write("news.de-en.tsv.gz", "")) == ["news.de-en"]


def test_missing_files_are_named(tmp_path):
    for location, message in [("none", "does not exist"), ("*.tsv", "No file"), ("", "no corpus")]:
        with pytest.raises(InputError, match=message):
            names(path=f"{tmp_path}/{location}")


@pytest.mark.parametrize(("name", "pack"), [("de-en.tgz", tgz), ("de-en.txt.zip", zipped)])
def test_a_corpus_in_an_archive(rows, write, name, pack):
    members = {"E.de-en.en": b"a\n", "E.de-en.de": b"A\n", "README": b"", "E.de-en.xml": b""}
    archive, expected = write(name, pack(members)), [Pair(1, "a", "A", {})]
    assert rows(path=archive) == expected
    assert names(path=archive) == ["de-en/E.de-en"]
    assert rows(source=f"{archive}#E.de-en.en", target=f"{archive}#E.de-en.de") == expected
    assert rows(source=f"{archive}#*.en", target=f"{archive}#*.de") == expected
    with pytest.raises(InputError, match=r"no member x.*README"):
        fetch(f"{archive}#x")


def test_an_archives_single_top_folder_needs_no_naming(write):
    archive = write("1a2b.tar.gz", tgz({"repo-1a2b/gold/a": b"A", "repo-1a2b/b": b"B"}))
    assert fetch(archive).name == "repo-1a2b"
    assert fetch(f"{archive}#gold/a").read_text() == "A"


@pytest.mark.parametrize(("name", "pack"), [("a.tgz", tgz), ("a.zip", zipped)])
def test_member_names_never_lead_out_of_the_cache(write, tmp_path, name, pack):
    outside = tmp_path / "outside"
    for member in (str(outside), "../" * 20 + str(outside), "..\\..\\outside"):
        with pytest.raises(InputError, match="leads out"):
            fetch(write(name, pack({member: b"x"})))
    assert not outside.exists()


def test_links_in_an_archive_are_not_followed(write, tmp_path):
    fetch(write("a.tgz", tgz({"link": tmp_path, "link/outside": b"x"})))
    assert not (tmp_path / "outside").exists()


def test_a_bomb_or_a_cut_archive_leaves_nothing_behind(write, cache):
    with pytest.raises(InputError, match="times its size"):
        fetch(write("bomb.zip", zipped({"a": bytes(70 << 20)})))
    with pytest.raises(InputError, match=r"Cannot unpack .*cut\.tgz"):
        fetch(write("cut.tgz", tgz({"a": os.urandom(50_000)})[:30_000]))
    assert not [path for path in cache.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_changed_archive_replaces_its_old_copy(write, cache):
    for content in (b"one", b"other"):
        assert fetch(f"{write('a.tgz', tgz({'a': content}))}#a").read_bytes() == content
    assert len(list(cache.rglob("a"))) == 1


def test_a_mirror_notices_an_edit(write, tmp_path):
    def copy(address):
        return mirror(address, *list_objects(address))

    write("store/deep/a", "one")
    first = copy(f"{tmp_path}/store")
    assert copy(f"{tmp_path}/store") == first
    file = write("store/deep/a", "other")
    assert (copy(f"{tmp_path}/store") / "deep" / "a").read_text() == "other"
    assert copy(f"{tmp_path}/store") == first  # in place of the old copy
    assert copy(file).read_text() == "other"
