"""Tagging files, lines and cells in bounded memory, each with the tagger that is chosen for it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from operator import attrgetter

from discproj_spark.formats.annotated.conllu import Line, conllu_documents
from discproj_spark.formats.annotated.conllu_writer import LineMaker
from discproj_spark.formats.annotated.passages import Passage, TaggedText
from discproj_spark.formats.annotated.rows import TextRow
from discproj_spark.formats.annotated.texts import Text
from discproj_spark.tagging.text_tagger import ConnectiveTagger, text_batches
from discproj_spark.text.blocks import Block
from discproj_spark.text.document import Document

ChooseTaggers = Callable[[str, Sequence[str]], Sequence[ConnectiveTagger]]
"""From a file's name and some of its texts, a tagger for each text.

The texts are a batch of lines or cells, or the start of the file or of one document of CoNLL-U.
They may be empty. Equal taggers must be one object, so that their texts share a batch.
"""

_FIRST_LINES = 2000


def tag_file(choose: ChooseTaggers, file: Text, *, as_conllu: bool) -> Iterator[TaggedText]:
    """The file as one text, or each document of CoNLL-U, whose own parses play no part."""
    if not file.is_conllu:
        first = next(file.chunks, "")
        (tagger,) = choose(file.name, [first])
        blocks = tagger.blocks(chain([first], file.chunks))
        passages = _as_conllu(tagger, blocks, file.name) if as_conllu else map(Passage, blocks)
        yield TaggedText(file.name, tagger.model.lang, tagger.model.headword, passages)
        return
    for name, lines in conllu_documents(file):
        head = list(islice(lines, _FIRST_LINES))
        (tagger,) = choose(file.name, ["".join(line.text for line in head)])
        passages = _from_conllu(tagger, chain(head, lines))
        yield TaggedText(file.name, tagger.model.lang, tagger.model.headword, passages, newdoc=name)


def tag_rows(
    choose: ChooseTaggers, rows: Iterable[TextRow], name: str, *, as_conllu: bool
) -> Iterator[TaggedText]:
    """Each line or cell as a text of its own, in their order."""
    for batch in text_batches(rows, attrgetter("text")):
        taggers = choose(name, [row.text for row in batch])
        rows_of: dict[ConnectiveTagger, list[TextRow]] = {}
        for row, tagger in zip(batch, taggers, strict=True):
            rows_of.setdefault(tagger, []).append(row)
        tagged = {t: t.blocks_of_each(own, attrgetter("text")) for t, own in rows_of.items()}
        for tagger in taggers:
            row, blocks = next(tagged[tagger])
            newdoc = f"{name}-{row.number}"
            passages = _as_conllu(tagger, blocks, newdoc) if as_conllu else map(Passage, blocks)
            yield TaggedText(name, tagger.model.lang, tagger.model.headword, passages, row.keys)


def _as_conllu(tagger: ConnectiveTagger, blocks: Iterable[Block], name: str) -> Iterator[Passage]:
    """The passages of plain text, with the lines that are made of each."""
    parser = tagger.analyser.parser or tagger.argument_parser
    maker = LineMaker(name, tagger.model.lang, is_ud=bool(parser and parser.has_ud_labels))
    lines: list[Line] = []
    for block, following in pairwise(chain(blocks, [None])):
        assert block
        document = tagger.in_full(block)
        if not following and not block.text[-1:].isspace():  # UD has no SpaceAfter=No at the end.
            document = replace(document, text=document.text + " ")
        before, lines = lines, list(maker.lines(document, block.offset, block.start))
        yield Passage(block, lines, [line for line in before + lines if line.number])


def _from_conllu(tagger: ConnectiveTagger, document: Iterable[Line]) -> Iterator[Passage]:
    """The passages of a document's running text, with the lines that each stands for."""
    waiting: deque[Line] = deque()

    def chunks() -> Iterator[str]:
        for line in document:
            waiting.append(line)
            yield line.text

    lines: list[Line] = []
    for block in tagger.blocks(chunks()):
        before, lines = lines, []
        while waiting and waiting[0].span[0] < block.offset + len(block.text):
            lines.append(waiting.popleft())
        yield Passage(block, lines, [line for line in before + lines if line.number])
    if waiting:  # The document has only comments.
        yield Passage(Block(0, "", Document("", [], [], [])), waiting)
