"""The tables of docs/results.md.

    python benchmarks/accuracy.py DATA [--runs RUN...] [--only TABLE...] [--documents N]

DATA holds the gold. The tables `systems` and `ablation` read finished runs that had gold. All
that is large, and `adaptation`, needs the extra [encoder].
"""

import gc
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, product
from pathlib import Path
from statistics import fmean

import taggers
from taggers import Remembering, header, line, tagged_by

from discproj_spark.evaluation.scores import compare, evaluate, score
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.transformer.tagger import JoinedTagger, Joining
from discproj_spark.models.transformer.transformer import Transformer
from discproj_spark.tagging.loading import shipped_model, transformer_alone
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.training.gold import gold_documents, gold_sentences

GOLD = {
    "en": "gum",
    "de": "pcc",
    "pt": "disrpt/por.pdtb.crpc_dev.conllu.gz",
    "it": "disrpt/ita.pdtb.luna_dev.conllu.gz",
    "tr": "disrpt/tur.pdtb.tedm_dev.conllu.gz",
    "zh": "ted-cdb",
}
FOLDS, LITTLE_GOLD = 5, 30

Gold = dict[str, Sequence[AnnotatedText]]


def shipped(gold: Gold, size: str) -> None:
    """Each shipped name, and its two parts alone."""
    header(
        "model", "connectives", "network", "transformer", "P", "R", "F1", "sense", "Arg1", "Arg2"
    )
    for lang, texts in gold.items():
        transformer = Remembering(size)
        model = replace(shipped_model(lang), transformer=transformer)
        parts = model.network_alone, replace(transformer_alone(lang), transformer=transformer)
        alone = [score(texts, tagged_by(m, texts)).exact.f1 if m else None for m in parts]
        scores = evaluate(model, texts)
        exact, name = scores.exact, lang if size == "small" else f"{lang}-encoder"
        further = scores.senses.get(2), scores.arg1, scores.arg2
        before = (f"{each.value:.1f}" if each else "" for each in (*alone, *exact[:2]))
        after = (f"{each.value:.1f}" if each else "" for each in further)
        line(f"`{name}`", exact.gold, *before, exact.f1, *after)


def arguments(gold: Gold, size: str) -> None:
    """Word overlap on the connectives found, with less and less to go by."""
    header("language", "with", "Arg1", "Arg2")
    for lang in ("en", "de"):
        model = replace(shipped_model(lang), transformer=Remembering(size))
        ways = {
            "a parser": model,
            "no parser": replace(model, argument_parser="none"),
            "no parser and no lexicon": replace(
                transformer_alone(lang), transformer=model.transformer, argument_parser="none"
            ),
        }
        for way, each in ways.items():
            scores = evaluate(each, gold[lang])
            line(lang, way, scores.arg1, scores.arg2)


def budgets(gold: Gold, size: str) -> None:
    """F1 by the share of the words that the transformer reads, as in a run."""
    shares = (0, 0.04, 0.125, 0.25, 0.5)
    header("language", *shares)
    for lang in ("en", "de", "pt", "it"):
        models = (replace(shipped_model(lang), budget=share, closed=True) for share in shares)
        found = (score(gold[lang], tagged_by(each, gold[lang], together=True)) for each in models)
        line(lang, *(f"{each.exact.f1.value:.1f}" for each in found))


def joining(gold: Gold, size: str) -> None:
    """The mean F1 and sense accuracy of all languages, one setting at a time."""
    models = {lang: replace(shipped_model(lang), transformer=Remembering(size)) for lang in gold}
    tried = {
        "share": (0.5, 0.6, 0.7),
        "least": (0, 0.25),
        "unlisted": (0.02, 0.05, 0.2),
        "sense_share": (0.5, 0.7, 0.9),
    }
    header("setting", "value", "F1", "sense")
    for name, value in chain(*(product([name], values) for name, values in tried.items())):
        changed = Joining()._replace(**{name: value})
        found = [
            score(gold[lang], tagged_by(replace(model, joining=changed), gold[lang]))
            for lang, model in models.items()
        ]
        senses = fmean(each.senses[2].value for each in found if each.senses)
        line(name, value, f"{fmean(each.exact.f1.value for each in found):.1f}", f"{senses:.1f}")


def adaptation(gold: Gold, size: str) -> None:
    """The gain in F1 from `train --from`, in cross-validation by document."""
    header("language", "F1", f"with {LITTLE_GOLD} connectives", "with all other folds")
    for lang in ("de", "tr", "zh"):
        texts, model = gold[lang], replace(shipped_model(lang), transformer=Transformer(size))
        before = tagged_by(model, texts)
        gains = (
            compare(texts, _cross_validated(model, texts, most), before)["f1"]
            for most in (LITTLE_GOLD, None)
        )
        line(lang, f"{score(texts, before).exact.f1.value:.1f}", *gains)


def _cross_validated(
    model: JoinedTagger, texts: Sequence[AnnotatedText], most: int | None
) -> taggers.Tagged:
    from discproj_spark.training.transformer.adaptation import adapted

    folds, found = min(FOLDS, len(texts)), [[] for _ in texts]
    analyser = Analyser(model.tokeniser or model.lang, speller=model.speller())
    for fold in range(folds):
        others = [text for n in range(1, folds) for text in texts[(fold + n) % folds :: folds]]
        sentences = gold_sentences(gold_documents(others, analyser))
        seen = accumulate((len(each.connectives) for each in sentences), initial=0)
        kept = [each for each, n in zip(sentences, seen, strict=False) if not most or n < most]
        found[fold::folds] = tagged_by(adapted(model, kept), texts[fold::folds])
    return found


def main() -> None:
    of_gold = {each.__name__: each for each in (shipped, arguments, budgets, joining, adaptation)}
    of_runs = {each.__name__: each for each in (taggers.systems, taggers.ablation)}
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--runs", nargs="+", type=Path, default=[])
    options.add_argument("--only", nargs="+", choices=[*of_gold, *of_runs])
    options.add_argument("--sizes", nargs="+", choices=["small", "large"], default=["small"])
    options.add_argument("--documents", type=int, help="only so many of each gold")
    given = options.parse_args()
    gc.disable()  # A run's sample is millions of objects, none of them garbage.
    gold = {
        lang: read_gold(given.data / "gold" / path, default_split="test")[: given.documents]
        for lang, path in GOLD.items()
    }
    for name in given.only or [*of_gold, *of_runs]:
        for size in given.sizes if name in of_gold else ():
            print(f"\n## {name}, {size}")
            of_gold[name](gold, size)
        if name in of_runs and given.runs:
            print(f"\n## {name}")
            of_runs[name](*map(taggers.Run, given.runs))


if __name__ == "__main__":
    main()
