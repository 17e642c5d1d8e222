"""A text to tag as a stream of tagged passages, which every output format is written from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from discproj_spark.formats.conllu import Sentence, SentenceReader, Word, token_lines
from discproj_spark.formats.conllu_marks import words_in
from discproj_spark.formats.texts import Text
from discproj_spark.tagging.tagger import Model
from discproj_spark.tagging.text import BLOCK, Block, tag_blocks, tag_text
from discproj_spark.text.connective import Annotation
from discproj_spark.text.document import Span


@dataclass
class Passage:
    """A stretch of a document. Its offsets count from the start of the document's running text."""

    start: int
    text: str
    annotations: list[Annotation]
    sentences: list[Sentence]
    words: list[Word]
    """The words of the sentences, after those of the passage before, where an Arg1 may lie."""
    from_conllu: bool = False

    def as_saved(self, annotation: Annotation) -> Annotation:
        """The connective by offsets into the file: in CoNLL-U, the FORM of each of its tokens."""

        def saved(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple(dict.fromkeys(self.words[i].saved for i in words_in(self.words, spans)))

        if not self.from_conllu:
            return annotation
        spans, arg1, arg2 = map(saved, (annotation.spans, annotation.arg1, annotation.arg2))
        return replace(annotation, spans=spans, arg1=arg1, arg2=arg2)


def tag_passages(model: Model, text: Text, *, with_sentences: bool) -> Iterator[Passage]:
    """Tag a text in bounded memory. Plain text gets CoNLL-U sentences only if they are wanted."""
    if text.is_conllu:
        return conllu_passages(text, lambda running: tag_text(model, running))
    return block_passages(tag_blocks(model, text.chunks), text.name, with_sentences=with_sentences)


def block_passages(
    blocks: Iterable[Block], name: str, *, with_sentences: bool
) -> Iterator[Passage]:
    """The passages of plain text."""
    reader, name = SentenceReader(name), " ".join(name.split())
    earlier: list[Word] = []
    header, count, spaces = [f"# newdoc id = {name}\n"], 0, ""
    for block in blocks:
        document = block.document
        sentences: list[Sentence] = []
        for whole in document.sentences if with_sentences else ():
            if new := [token for token in whole if document.starts[token] >= block.start]:
                first, count = document.starts[new[0]], count + 1
                before = "" if sentences else spaces + document.text[block.start : first]
                shown = " ".join(document.text[first : document.ends[new[-1]]].split())
                comments = [*header, f"# sent_id = {name}-{count}\n", f"# text = {shown}\n"]
                rows = token_lines(document, range(new[0], new[-1] + 1), before)
                sentences.append(reader.sentence([*comments, *rows, "\n"]))
                header = []
        text = document.text[block.start :]
        spaces = spaces + text if with_sentences and not sentences else ""
        words = [word for sentence in sentences for word in sentence.words]
        yield Passage(
            block.offset + block.start, text, block.annotations(), sentences, earlier + words
        )
        earlier = words or earlier


def conllu_passages(text: Text, tag: Callable[[str], list[Annotation]]) -> Iterator[Passage]:
    """The passages of CoNLL-U. Its running text is tagged, so its own parses play no part."""
    read = SentenceReader(text.name).sentences(text.chunks)
    for _, document in groupby(read, key=lambda sentence: sentence.document):
        context: list[Sentence] = []
        for sentences in _batches(document):
            seen, start = context + sentences, sentences[0].start
            found = (_shifted(each, seen[0].start) for each in tag("".join(s.text for s in seen)))
            yield Passage(
                start=start,
                text="".join(sentence.text for sentence in sentences),
                annotations=[each for each in found if each.spans[0][0] >= start],
                sentences=sentences,
                words=[word for sentence in seen for word in sentence.words],
                from_conllu=True,
            )
            context = sentences[-1:]


def _batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, size = [], 0
    for sentence in sentences:
        batch.append(sentence)
        size += max(len(sentence.text), len(sentence.lines))
        if size > 0.9 * BLOCK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _shifted(annotation: Annotation, by: int) -> Annotation:
    spans, arg1, arg2 = (
        tuple((start + by, end + by) for start, end in part)
        for part in (annotation.spans, annotation.arg1, annotation.arg2)
    )
    return replace(annotation, spans=spans, arg1=arg1, arg2=arg2)
