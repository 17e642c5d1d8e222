"""The lexicon as files: tables for spreadsheets, and XML for connective-lex.info."""

import csv
import io
import json
import logging
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from lxml import etree

from discproj_spark.engine.runner import Tables
from discproj_spark.files.location import Location
from discproj_spark.formats.lexicons.cells import cells, columns, shown_examples
from discproj_spark.formats.spreadsheet import NOT_IN_XML, escape_cell
from discproj_spark.text.entry import CLASSES, Entry
from discproj_spark.text.languages import language_name
from discproj_spark.text.phrase import GAP

_ESTIMATES = (
    " Made by discproj from a parallel corpus. Every freq is an estimate from word alignment and "
    "automatic tagging, not a count of annotations. So are classes, senses and flags, unless they "
    "were curated. As in DiMLex, non_conn/@freq counts the uses as no connective. "
)

log = logging.getLogger(__name__)


def lexicon_files(stored: Tables, lang: str) -> dict[str, bytes]:
    """The content of each file of the lexicon, by name."""
    entries, others = (
        list(map(Entry.from_row, stored[name].records())) for name in ("lexicon", "suggestions")
    )
    header = columns([*entries, *others])
    files = {
        "lexicon.tsv": lexicon_tsv(entries, header),
        "lexicon.xml": lexicon_xml(entries),
        "lexicon.meta.json": lexicon_meta(lang),
    }
    return files | ({"suggestions.tsv": lexicon_tsv(others, header)} if others else {})


def lexicon_tsv(entries: Sequence[Entry], header: Sequence[str] = ()) -> bytes:
    """A header, then an entry a row. Without the byte order mark, Excel would read it as ANSI."""
    header = header or columns(entries)
    rows = [header, *([row.get(name, "") for name in header] for row in map(cells, entries))]
    # Some spreadsheets split at commas and semicolons as well as at tabs.
    lines = ("\t".join(escape_cell(cell, ",;") for cell in row) + "\n" for row in rows)
    return "".join(lines).encode("utf-8-sig")


def keep_curated(run: Location) -> None:
    """Before an induced lexicon replaces a curated one, keep a copy, with its rejections."""
    files = [run / name for name in ("lexicon.tsv", "suggestions.tsv")]
    tables = [file.read().splitlines(keepends=True) for file in files if file.exists()]
    if not tables:
        return
    content = b"".join([*tables[0], *(line for table in tables[1:] for line in table[1:])])
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig", "replace")), delimiter="\t")
    # The record of 0.2.0 does not tell a table from a list, but every edited row has a status.
    had_table = (run / "run.json").read_json().get("settings", {}).get("curated")
    if had_table or any(row.get("status") for row in rows):
        copy = run / "previous" / f"curated-{sha256(content).hexdigest()[:8]}.tsv"
        copy.write(content)
        log.warning("The lexicon is no longer the curated one. That is kept in %s", copy)


def lexicon_meta(lang: str) -> bytes:
    """What connective-lex.info wants beside a lexicon. Authors, dates and terms are left blank."""
    language = language_name(lang)
    meta = {
        "lexiconName": f"discproj-{lang}",
        "lexiconNameFull": f"{language} connectives, projected from English (estimated figures)",
        "version": "1.0",
        "originalReleaseDate": "",
        "currentReleaseDate": "",
        "languageEnglish": language,
        "languageNative": "",
        "locale": lang,
        "islrn": "",
        "homepage": "",
        "parseInfo": {"posTagset": "canonical", "senseTagset": "pdtb3"},
        "licenseInfo": {"copyrightDate": "", "licenseName": "", "licenseUrl": ""},
        "authorInfo": {"publisher": "", "authors": [], "publications": []},
    }
    return json.dumps(meta, indent=2, ensure_ascii=False).encode()


def lexicon_xml(entries: Sequence[Entry]) -> bytes:
    """XML that is valid against `connective-lex.dtd`."""
    root = etree.Element("dimlex")
    root.append(etree.Comment(_ESTIMATES))
    for entry in entries:
        _add_entry(root, entry)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add(parent: Any, tag: str, text: str | None = None, /, **attributes: object) -> Any:
    values = {name: NOT_IN_XML.sub("", str(value)) for name, value in attributes.items()}
    element = etree.SubElement(parent, tag, values)
    element.text = text and NOT_IN_XML.sub("", text)
    return element


def _add_entry(root: Any, entry: Entry) -> None:
    key = entry.id
    element = _add(root, "entry", id=key, word=entry.connective)
    orths = _add(element, "orths")
    for number, spelling in enumerate(dict.fromkeys([entry.connective, *entry.spellings]), 1):
        kind = "discont" if GAP in spelling else "cont"
        orth = _add(orths, "orth", type=kind, canonical=int(number == 1), onr=f"{key}o{number}")
        for part in spelling.split(GAP):
            _add(orth, "part", part, type="phrasal" if " " in part else "single")
    ambiguity = _add(element, "ambiguity")
    other_uses = None if entry.connective_rate is None else 1 - entry.connective_rate
    flag = None if entry.ambiguous is None else str(int(entry.ambiguous))
    is_set = "ambiguous" in entry.edited
    _add(ambiguity, "non_conn", flag, **_figures(None if is_set else other_uses, entry.total))
    _add(ambiguity, "sem_ambiguity", str(int(len(entry.senses) > 1)))
    _add(element, "focuspart")
    synonyms = _add(element, "synonyms")
    for english in entry.counterparts:
        _add(synonyms, "synonym", english, lexicon="en", language="en")
    _add(element, "non_conn_reading")
    examples = _add(element, "stts")
    for example in shown_examples(entry):
        _add(examples, "example", example.target_text)
    for name in entry.syntax or ["other"]:
        syntax = _add(element, "syn")
        _add(syntax, "cat", CLASSES[name].split()[0])
        _add(syntax, "integr")
        for sense, share in entry.senses.items():
            levels = sense.replace(".", ":")  # The site's filter splits a sense at colons.
            figures = _figures(share, entry.aligned)
            _add(_add(syntax, "sem"), "pdtb3_relation", sense=levels, **figures)
        if not entry.senses:
            _add(syntax, "sem")


def _figures(share: float | None, total: int | None) -> dict[str, object]:
    """As in DiMLex, what was not counted has empty figures."""
    if share is None or not total:
        return {"freq": "", "anno_N": ""}
    return {"freq": round(share * total), "anno_N": total}
