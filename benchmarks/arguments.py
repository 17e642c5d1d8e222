"""Word overlap of the arguments of gold connectives, with a parser, by class, and by sense alone.

    python benchmarks/arguments.py GOLD MODEL

The model gives each connective its class and its sense.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

from discproj_spark.evaluation.scores import score
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.models.arguments import with_arguments
from discproj_spark.models.protocol import Model
from discproj_spark.models.storage import load_model
from discproj_spark.tagging.loading import locate_model
from discproj_spark.tagging.partial_parse import partly_parsed
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.blocks import Block, analysed_blocks
from discproj_spark.text.connective import AnnotatedText, Annotation, Connective
from discproj_spark.text.parser import Parser
from discproj_spark.text.phrase import phrase_at


def with_gold(model: Model, block: Block, text: AnnotatedText) -> Block:
    """The block with the gold's connectives, and without a parse."""
    document = block.document
    found = [document.tokens(each.shifted(-block.offset).spans) for each in text.annotations]
    found = list(filter(None, found))
    return block._replace(document=replace(document, parse=None)).with_new(
        Connective(tokens, phrase_at(document.norms, tokens), 1.0, True, sense)
        for tokens, sense in zip(found, model.senses_at(document, found), strict=True)
    )


def main(gold: str, name: str) -> None:
    model = load_model(locate_model(name))
    texts, tagger = gold_to_score(gold, model.lang), ConnectiveTagger.of(model)
    parser = tagger.analyser.parser or tagger.argument_parser
    blocks = [
        [with_gold(model, block, text) for block in analysed_blocks([text.text], tagger.analyser)]
        for text in texts
    ]
    ways = {"the class": (None, model.category), "the sense alone": (None, lambda _: None)}
    if parser:
        ways = {"a parser": (parser, model.category)} | ways
    for way, (its_parser, category) in ways.items():
        scores = score(texts, [placed(some, its_parser, category) for some in blocks])
        print(f"| {way} | {scores.arg1} | {scores.arg2} |", flush=True)


def placed(
    blocks: list[Block], parser: Parser | None, category: Callable[[str], str | None]
) -> list[Annotation]:
    """One text's connectives with their arguments."""
    documents = partly_parsed(blocks, parser) if parser else (each.document for each in blocks)
    done = (
        block.with_new(with_arguments(document, block.connectives, category))
        for block, document in zip(blocks, documents, strict=True)
    )
    return [each for block in done for each in block.annotations()]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
