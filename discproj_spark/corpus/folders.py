"""The corpora in a folder: files with both sides, and files that pair up by their names."""

from collections import defaultdict
from pathlib import Path

from discproj_spark.errors import InputError
from discproj_spark.files.streams import files_in, plain_name, suffix
from discproj_spark.formats.parallel.moses import plain_lines
from discproj_spark.formats.parallel.settings import Corpus, Limits
from discproj_spark.formats.tables import table_format
from discproj_spark.text.languages import closest_variant, language_code, languages_in

_NO_CORPUS = (".json", ".md", ".pdf", ".html")

Paths = dict[str, str | None]
"""A corpus's `source`, `target` and `path`."""


def holds_both_sides(path: Path) -> bool:
    """Whether its suffix is that of TMX or of a table."""
    return suffix(path) == ".tmx" or table_format(path) is not None


def corpora_in(corpus: Corpus, lang: str, unread: list[Path]) -> dict[str, Paths]:
    """The corpora of a folder, or of a folder for each side, by the name of their first file."""
    root = corpus.files[0]
    found: dict[str, Paths] = {}
    sides: dict[str, dict[Path, str]] = defaultdict(dict)  # the languages of each name's files
    names: dict[Path, str] = {}
    folders = [(root, "en"), (Path(corpus.target), lang)] if corpus.target else [(root, "")]
    for folder, language in folders:
        for path in files_in(folder):
            names[path] = name = "/".join(plain_name(path).parts[len(folder.parts) :])
            key, named = _without_language(name, lang)
            if language:
                sides[key][path] = language
            elif suffix(path) in _NO_CORPUS or not (named or holds_both_sides(path)):
                unread.append(path)
            elif holds_both_sides(path):
                found[name] = {"path": str(path)}
            else:
                sides[key][path] = named
    for files in sides.values():
        source, target = _pair(files, corpus, lang)
        found[names[source]] = {"path": None, "source": str(source), "target": str(target)}
        unread += [path for path in files if path not in (source, target)]
    if not found:
        raise InputError(
            f"{root} holds no corpus: no NAME.en beside NAME.{lang}, no folders en and {lang}, "
            "and no table or TMX. Name the files themselves."
        )
    if corpus.links and len(found) > 1:
        raise InputError(f"{root} holds several corpora, so `links` needs patterns on all sides.")
    return dict(sorted(found.items(), key=lambda item: item[0].split("/")))


def _without_language(name: str, lang: str) -> tuple[str, str]:
    """What a file's name shares with its counterpart's, and the language that it names."""
    parts = [
        part
        for part in languages_in(name, lang)
        if language_code(part[0]) == "en" or closest_variant(lang, (part[0],)) is not None
    ]
    # In "en/tour_de_france.txt", the folder says more than a word of the title does.
    whole = [p for p in parts if {name[: p.start()][-1:], name[p.end() :][:1]} <= {"", ".", "/"}]
    parts = whole or parts[-1:]
    for part in reversed(parts):
        name = f"{name[: part.start()]}*{name[part.end() :]}"
    return name, parts[-1][0] if parts else ""


def _pair(files: dict[Path, str], corpus: Corpus, lang: str) -> tuple[Path, Path]:
    paths, languages = list(files), tuple(files.values())
    english, other = (closest_variant(wanted, languages) for wanted in ("en", lang))
    if english is None or other is None:
        plain_lines(str(paths[0]), corpus, Limits())  # A foreign format is the likelier cause.
        raise InputError(
            f"{paths[0]} has no counterpart in {'en' if english is None else lang}. "
            "Add that file, move this one out of the folder, or check --lang."
        )
    return paths[english], paths[other]
