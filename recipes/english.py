"""Rebuild the shipped English models: `en-paper`, and the network of `en`.

The network learns from GDTB's gold and a few model-written sentences, and from the small
transformer's verdicts on Europarl.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from discproj_spark.files.streams import read_lines
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.form_tagger import Candidates, matches_in
from discproj_spark.models.inventory import inventory
from discproj_spark.models.network.tagger import Shape
from discproj_spark.models.protocol import FormRule
from discproj_spark.models.storage import CARD, save_model
from discproj_spark.models.transformer.labels import LEAF_SENSES
from discproj_spark.models.transformer.spans import span_probabilities, span_senses
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.resources import resource
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.batch import Batch
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.parser_models import DEFAULT_PARSERS
from discproj_spark.text.ragged import Floats
from discproj_spark.training.gold import GoldDocument, gold_documents, gold_forms, gold_tokens
from discproj_spark.training.labels import Targets
from discproj_spark.training.network.fitting import Schedule, train_network
from discproj_spark.training.paper.supervised import train_supervised
from recipes.transformer.sentences import written_english

PARSER = DEFAULT_PARSERS["en"]
PURPOSE = FormRule(
    "to", "marker", sense="Contingency.Purpose.Arg2-as-goal", category="preposition", marker=True
)
"""The PDTB leaves the "to" of a purpose clause unmarked, but "um … zu" and "pour" translate it."""
SCHEDULE = Schedule(3, learn_rate=0.003, features=18_000, least_count=3, shape=Shape(48, 2, 64))
GOLD_COPIES, WRITTEN_COPIES = 3, 20
PARSED_LINES = 15_000


def english_tagger(gold: Sequence[GoldDocument], lines: Sequence[str]) -> JoinedTagger:
    """A network for the forms of the gold and of the inventory, joined with the transformer."""
    forms = gold_forms(gold) | inventory() | {PURPOSE.headword: PURPOSE}
    written = [GoldDocument(text, {at: (sense or "",)}) for text, at, sense in written_english()]
    parsed = Analyser.load("en", PARSER)(lines[:PARSED_LINES])
    plain = [GoldDocument(each, {}) for each in (*parsed, *Analyser("en")(lines[PARSED_LINES:]))]
    batch, marked = gold_tokens([*gold, *written, *plain])
    candidates = matches_in(batch, Matcher(forms), forms)
    in_gold = batch.rows(candidates.tokens) < len(gold)
    use, senses = _verdicts(candidates)

    # GDTB's conventions leave some of the inventory unmarked, so its silence on those says nothing.
    is_known = in_gold & ~np.isin(candidates.forms, list(inventory()))
    use[is_known], senses[is_known] = 0, 0
    copies = np.where(in_gold, GOLD_COPIES, 1)
    for row, span in enumerate(candidates.tokens.tuples()):
        if span in marked:
            use[row], senses[row] = marked[span] != ("",), np.isin(LEAF_SENSES, marked[span])
            copies[row] = GOLD_COPIES if in_gold[row] else WRITTEN_COPIES
    is_marker = candidates.each(lambda rule: rule.marker, bool)
    use[is_marker] = _opens_adverbial_clause(batch)[candidates.tokens.firsts[is_marker]]
    senses[is_marker] = 0

    rows = np.repeat(np.arange(len(use)), np.where(np.isnan(use), 0, copies))
    targets = Targets(use, 1 - use, senses, LEAF_SENSES).take(rows)
    network = train_network(candidates.take(rows), targets, forms, "en", SCHEDULE)
    return replace(JoinedTagger.of(network), argument_parser="auto")


def _verdicts(candidates: Candidates) -> tuple[Floats, Floats]:
    """The transformer's probability for each candidate, and its share in each sense."""
    words = Transformer().read(candidates.batch)
    use = span_probabilities(words, candidates.batch.sentence_starts, candidates.tokens)
    return use, use[:, None] * span_senses(words, candidates.tokens)


def _opens_adverbial_clause(batch: Batch) -> Floats:
    """1 for each "to" of an infinitive that modifies a clause, and NaN where there is no parse."""
    found: list[float] = []
    for document in batch.documents:
        if parse := document.parse:
            heads = zip(parse.tags, parse.heads, strict=True)
            found += [tag == "TO" and parse.labels[head] == "advcl" for tag, head in heads]
        else:
            found += [np.nan] * len(document)
    return np.array(found, float)


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("gum", type=Path, help="a checkout of amir-zeldes/gum")
    options.add_argument("europarl", type=Path, help="a file of English lines")
    options.add_argument("--lines", type=int, default=60_000)
    options.add_argument("--models", type=Path, default=resource("models"), help="where they go")
    given = options.parse_args()
    texts = read_gold(given.gum, "train")
    lines = list(islice(read_lines(given.europarl), given.lines))
    models = {
        "en": english_tagger(gold_documents(texts, Analyser.load("en", PARSER)), lines),
        "en-paper": train_supervised(texts, "en", PARSER),
    }
    for name, model in models.items():
        card = resource("models", name, CARD).read_text("utf-8")
        save_model(model, given.models / name, card)


if __name__ == "__main__":
    main()
