"""Translation memories in TMX.

Each unit is parsed by itself. Translation tools write characters and entities that XML forbids,
and a parser of the whole file either stops at the first or drops it in silence.
"""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

from lxml import etree

from discproj_spark.errors import InputError
from discproj_spark.files.streams import LONGEST_LINE, SAFE_XML, open_bytes, read_chunks
from discproj_spark.formats.parallel.records import CorpusRow, Pair, Reason, Rejection
from discproj_spark.formats.parallel.settings import ENCODING, Corpus, Limits
from discproj_spark.formats.parallel.tabular import metadata_of
from discproj_spark.text.languages import closest_variant

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = ("bpt", "ept", "it", "ph", "ut")
_PAIRED = ("bpt", "ept", "it", "bx", "ex", "g", "hi")
_BREAK = re.compile(r"(?i)\b(lb|pb|br|break|tab|p|li|par|line|nbsp)\b|\\[nrt]\b|[\n\t]")
_UNIT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<tu[\s>].*?(?:</tu\s*>|(?=<tu[\s>])|\Z)")


def read_tmx(corpus: Corpus, lang: str, limits: Limits) -> Iterator[CorpusRow]:
    """A record for each translation unit."""
    parser = etree.XMLParser(remove_comments=True, **SAFE_XML)
    for number, text in enumerate(_units(Path(str(corpus.path)), corpus, limits), 1):
        try:
            unit = etree.fromstring(re.sub(r"&(\w+);", _html_entity, text), parser)
        except etree.XMLSyntaxError:
            yield Rejection(number, Reason.MALFORMED)
        else:
            yield _record(number, unit, lang)


def _units(path: Path, corpus: Corpus, limits: Limits) -> Iterator[str]:
    with open_bytes(path, limits.expansion) as stream:
        declared = re.match(rb"<\?xml[^>]*encoding=.([\w-]+)", stream.read(200))
    encoding = declared[1].decode() if declared else corpus.encoding
    if "encoding" in corpus.model_fields_set or encoding.lower() == "utf-16":
        encoding = corpus.encoding  # A declaration that reads as ASCII is not in UTF-16.
    rest = ""
    with open_bytes(path, limits.expansion) as stream:
        for chunk in read_chunks(stream, str(path), encoding, ENCODING):
            text, done = rest + chunk, 0
            for found in _UNIT.finditer(text):
                if found.end() < len(text):  # Else it may go on in the next chunk.
                    done = found.end()
                    if found[0].startswith("<tu"):
                        yield found[0]
            if len(rest := text[done:]) > 4 * LONGEST_LINE:
                break
    if "</tmx>" not in rest:
        raise InputError(f"{path} is not well-formed TMX, or is cut short. Export it again.")


def _html_entity(entity: re.Match[str]) -> str:
    return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]


def _record(number: int, unit: Any, lang: str) -> CorpusRow:
    for code in unit.iterfind("tuv/seg//*"):
        # A code that stands alone parts the words beside it. A paired one may sit inside a word.
        is_alone = code.tag not in _PAIRED and (code.tag in _CODES or not code.text)
        is_break = code.tag in _CODES and _BREAK.search(f"{code.get('type')} {code.text}")
        if is_break or (is_alone and not re.match(r"[.,;:!?)]", code.tail or "")):
            code.tail = f" {code.tail or ''}"
    etree.strip_elements(unit, *_CODES, with_tail=False)
    variants = unit.findall("tuv[seg]")
    languages = tuple(variant.get(_LANG) or variant.get("lang", "") for variant in variants)
    english, other = (closest_variant(wanted, languages) for wanted in ("en", lang))
    if english is None or other is None:
        return Rejection(number, Reason.MISSING)
    source, target = ("".join(variants[i].find("seg").itertext()) for i in (english, other))
    notes = ((prop.get("type", "").removeprefix("x-"), prop.text) for prop in unit.iter("prop"))
    return Pair(number, source, target, metadata_of(notes))
