"""Word overlap of the arguments of gold connectives, with a parser, by class, and by sense alone.

    python benchmarks/arguments.py GOLD MODEL

The model gives each connective its class and its sense.
"""

import sys
from collections.abc import Callable

from discproj_spark.evaluation.scores import score
from discproj_spark.formats.annotated.gold import gold_to_score
from discproj_spark.models.arguments import with_arguments
from discproj_spark.models.protocol import Model
from discproj_spark.models.storage import load_model
from discproj_spark.tagging.loading import locate_model
from discproj_spark.tagging.text_tagger import ConnectiveTagger
from discproj_spark.text.blocks import Block
from discproj_spark.text.connective import AnnotatedText, Connective
from discproj_spark.text.phrase import phrase_at


def with_gold(model: Model, block: Block, text: AnnotatedText) -> Block:
    """The block with the gold's connectives in place of the model's."""
    document = block.document
    found = [document.tokens(each.shifted(-block.offset).spans) for each in text.annotations]
    found = list(filter(None, found))
    return block.with_new(
        Connective(tokens, phrase_at(document.norms, tokens), 1.0, True, sense)
        for tokens, sense in zip(found, model.senses_at(document, found), strict=True)
    )


def main(gold: str, name: str) -> None:
    model = load_model(locate_model(name))
    texts, tagger = gold_to_score(gold, model.lang), ConnectiveTagger.of(model)
    bare = ConnectiveTagger.of(model, arguments=False)
    blocks = [[with_gold(model, b, text) for b in bare.blocks([text.text])] for text in texts]

    def by(category: Callable[[str], str | None]) -> Callable[[list[Block]], list[Block]]:
        return lambda some: [
            each.with_new(with_arguments(each.document, each.connectives, category))
            for each in some
        ]

    ways = {"a parser": tagger.with_arguments} if tagger.argument_parser else {}
    ways |= {"the class": by(model.category), "the sense alone": by(lambda _: None)}
    for way, place in ways.items():
        tagged = [
            [each for block in place(some) for each in block.annotations()] for some in blocks
        ]
        scores = score(texts, tagged)
        print(f"| {way} | {scores.arg1} | {scores.arg2} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
