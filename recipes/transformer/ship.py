"""The trained models as the package's files, with their card."""

from collections import Counter
from pathlib import Path

import numpy as np

from discproj_spark.models.storage import CARD
from discproj_spark.models.transformer import small
from discproj_spark.models.transformer.labels import distributions
from discproj_spark.models.transformer.spans import proposals, span_probabilities
from discproj_spark.models.transformer.transformer import LANGUAGES, WEIGHTS
from discproj_spark.text.document import Tokens
from discproj_spark.text.languages import language_name
from discproj_spark.text.ragged import Floats, Ragged
from recipes.transformer.corpus import Sentences
from recipes.transformer.graph import graph_of
from recipes.transformer.train import Training


def ship(training: Training, folder: Path, recipe: str) -> None:
    """Write the small size's layers and embeddings, the large one's adapter, and the card."""
    student = training.trained_student()
    vectors = student.get_input_embeddings()[0].weight.cpu().numpy()
    embeddings = np.zeros(len(vectors), [("levels", "i1", vectors.shape[1]), ("scale", "f2")])
    embeddings["scale"] = abs(vectors).max(axis=1) / 127
    embeddings["levels"] = (vectors / embeddings["scale"][:, None]).round().clip(-127, 127)
    layers = graph_of(student)

    held_out, theirs = training.held_out()
    ours = distributions(small.logits(small.session(layers), embeddings, held_out.windows()))
    card = Path(__file__).with_name("card.md").read_text("utf-8")
    sizes = Counter(each["source"] for each in training.sentences.records)
    table = _agreement(held_out, ours, theirs.astype(np.float32))

    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / small.EMBEDDINGS, embeddings)
    (folder / WEIGHTS["small"]).write_bytes(layers)
    (folder / WEIGHTS["large"]).write_bytes(training.large().read_bytes())
    filled = card.format(
        name=recipe,
        distilled=len(training.distilled),
        recipe=training.recipe,
        sizes=sizes,
        agreement=table,
    )
    (folder / CARD).write_text(filled, "utf-8")


def _agreement(sentences: Sentences, ours: Floats, theirs: Floats) -> str:
    """A row of Markdown for each language, with the F1 of our spans against theirs."""
    langs = np.array([each["lang"] for each in sentences.records])[sentences.words.owners]
    found, wanted = _accepted(sentences, ours), _accepted(sentences, theirs)
    small, large, both = (
        Counter(langs[span[0]] for span in spans) for spans in (found, wanted, found & wanted)
    )
    return "\n".join(
        f"| `{lang}` | {language_name(lang)} | {large[lang]} "
        f"| {200 * both[lang] / max(small[lang] + large[lang], 1):.0f} |"
        for lang in LANGUAGES
    )


def _accepted(sentences: Sentences, words: Floats) -> set[Tokens]:
    starts = np.isin(np.arange(len(words)), sentences.words.offsets)
    spans = Ragged.of(proposals(words, starts))
    return set(spans.take(span_probabilities(words, starts, spans) >= 0.5).tuples())
