"""Tagging files, lines and cells in bounded memory, each with the tagger that is chosen for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from operator import attrgetter

from discproj_spark.formats.annotated.conllu import Sentence, SentenceReader, Word
from discproj_spark.formats.annotated.conllu_of_text import SentenceMaker
from discproj_spark.formats.annotated.passages import Passage, TaggedText
from discproj_spark.formats.annotated.rows import TextRow
from discproj_spark.formats.annotated.texts import Text
from discproj_spark.tagging.text_tagger import ConnectiveTagger, text_batches
from discproj_spark.text.blocks import BLOCK, Block

ChooseTaggers = Callable[[str, Sequence[str]], Sequence[ConnectiveTagger]]
"""From a file's name and some of its texts, a tagger for each text.

The texts are a batch of lines or cells, or the start of the file or of one document of CoNLL-U.
They may be empty. Equal taggers must be one object, so that their texts share a batch.
"""


def tag_file(choose: ChooseTaggers, file: Text, *, as_conllu: bool) -> Iterator[TaggedText]:
    """The file as one text, or each document of CoNLL-U."""
    if file.is_conllu:
        yield from _conllu_documents(choose, file)
        return
    first = next(file.chunks, "")
    (tagger,) = choose(file.name, [first])
    blocks = tagger.blocks(chain([first], file.chunks))
    passages = _with_sentences(tagger, blocks, file.name) if as_conllu else map(_passage, blocks)
    yield TaggedText(file.name, tagger.model.lang, tagger.model.headword, passages)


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
            passages = (
                _with_sentences(tagger, blocks, f"{name}-{row.number}")
                if as_conllu
                else map(_passage, blocks)
            )
            yield TaggedText(name, tagger.model.lang, tagger.model.headword, passages, row.keys)


def _passage(block: Block) -> Passage:
    context, text = block.text[: block.start], block.text[block.start :]
    return Passage(block.offset + block.start, text, context, [block])


def _with_sentences(
    tagger: ConnectiveTagger, blocks: Iterable[Block], name: str
) -> Iterator[Passage]:
    """The passages of plain text, with its sentences as CoNLL-U."""
    parser = tagger.analyser.parser or tagger.argument_parser
    maker = SentenceMaker(name, tagger.model.lang, is_ud=bool(parser and parser.has_ud_labels))
    earlier: list[Word] = []
    for block, following in pairwise(chain(blocks, [None])):
        assert block
        document = tagger.in_full(block)
        if not following and not block.text[-1:].isspace():  # UD has no SpaceAfter=No at the end.
            document = replace(document, text=document.text + " ")
        sentences = maker.sentences(document, block.offset, block.start)
        words = [word for sentence in sentences for word in sentence.words]
        yield replace(_passage(block), sentences=sentences, words=earlier + words)
        earlier = words or earlier


def _conllu_documents(choose: ChooseTaggers, file: Text) -> Iterator[TaggedText]:
    """The running text of CoNLL-U is tagged, so its own parses play no part."""
    read = SentenceReader(file.name).sentences(file.chunks)
    for _, sentences in groupby(read, key=attrgetter("document")):
        groups = _block_sized(sentences)
        first = next(groups)
        (tagger,) = choose(file.name, [_running_text(first)])
        passages = (
            _conllu_passage(tagger, before[-1:], group)
            for before, group in pairwise(chain([[], first], groups))
        )
        model = tagger.model
        yield TaggedText(file.name, model.lang, model.headword, passages, newdoc=first[0].name)


def _conllu_passage(
    tagger: ConnectiveTagger, before: list[Sentence], sentences: list[Sentence]
) -> Passage:
    context, text, start = _running_text(before), _running_text(sentences), sentences[0].start
    blocks = []
    for block in tagger.blocks([context + text]):
        offset = start - len(context) + block.offset
        moved = block._replace(offset=offset, start=max(block.start, start - offset))
        blocks.append(moved.with_new(block.connectives))
    words = [word for sentence in before + sentences for word in sentence.words]
    return Passage(start, text, context, blocks, sentences, words, from_conllu=True)


def _running_text(sentences: Iterable[Sentence]) -> str:
    return "".join(sentence.text for sentence in sentences)


def _block_sized(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    group, size = [], 0
    for sentence in sentences:
        group.append(sentence)
        size += max(len(sentence.text), len(sentence.lines))
        if size > 0.9 * BLOCK:
            yield group
            group, size = [], 0
    if group:
        yield group
