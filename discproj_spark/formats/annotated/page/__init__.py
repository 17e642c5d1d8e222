"""Tagged texts as one offline page. It is written as they come, and the script adds the rest."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from importlib.resources import files

from discproj_spark.formats.annotated.passages import Passage, TaggedText

_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}
_NOT_SHOWN = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def page(texts: Iterable[TaggedText]) -> Iterator[str]:
    """The template with an `<article>` for each text. Each character keeps its offset in it."""
    head, tail = _file("page.html").split("<!-- texts -->")
    yield head
    name = None
    for text in texts:
        if text.name != name:
            yield f"<h2><bdi>{_shown(name := text.name)}</bdi></h2>\n"
        label = text.row.get("id") or text.row.get("row")
        row = f' data-row="{_shown(str(label))}"' if label else ""
        yield f'<article lang="{escape(text.lang)}" dir="{_direction(text.lang)}"{row}>'
        yield from map(_marked, text.passages)
        yield "</article>\n"
    yield tail


def _file(name: str) -> str:
    """A file of this folder, with each file that a comment names in place of the comment."""
    content = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return re.sub(r"/\* (page\.\w+) \*/", lambda found: _file(found[1]), content)


@cache
def _direction(lang: str) -> str:
    import langcodes

    return "rtl" if langcodes.get(lang).maximize().script in _RIGHT_TO_LEFT else "auto"


def _marked(passage: Passage) -> str:
    """A `<mark>` for each part of a connective. `data-at` is the offset of its first part."""
    html, seen = [], set()
    for words, each in passage.pieces():
        if not each:
            html.append(_shown(words))
            continue
        attributes = f'data-at="{each.spans[0][0]}"'
        if each.spans not in seen:
            seen.add(each.spans)
            attributes += (
                f' tabindex="0" data-sense="{escape("".join(each.senses))}"'
                f' data-p="{each.probability:.2f}" data-args="{json.dumps([each.arg1, each.arg2])}"'
            )
        html.append(f"<mark {attributes}>{_shown(words)}</mark>")
    return "".join(html)


def _shown(text: str) -> str:
    """Escaped, with one character in place of each that a browser would drop or change."""
    return escape(_NOT_SHOWN.sub(" ", text.replace("\r\n", " \n").replace("\r", "\n")))
