"""A faster way through spaCy's `tok2vec`, with the same vectors.

Its first layer looks at one word at a time, and two words in three of a batch are repeats.
"""

from typing import cast

import numpy as np
from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc


def embeds_words_alone(nlp: Language) -> bool:
    """Whether the pipeline starts with a `tok2vec` that `set_tensors` can stand in for."""
    if nlp.pipe_names[0] != "tok2vec":
        return False
    embed = nlp.get_pipe_config("tok2vec")["model"].get("embed", {})
    is_hashed = embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
    return is_hashed and not embed["include_static_vectors"]


def set_tensors(nlp: Language, docs: list[Doc]) -> None:
    """Do to the documents what `tok2vec` does, but embed each distinct word once."""
    if not (filled := [doc for doc in docs if len(doc)]):
        return
    model = cast(Tok2Vec, nlp.get_pipe("tok2vec")).model
    features, *layers = model.get_ref("embed").layers
    words = np.ascontiguousarray(np.vstack(features.predict(filled)))  # tokens × attributes
    keys = words.view(f"V{words[0].nbytes}").ravel()
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    vectors = [words[firsts]]
    for layer in layers:
        vectors = layer.predict(vectors)
    embedded = np.split(vectors[0][places], np.cumsum(list(map(len, filled)))[:-1])
    for doc, tensor in zip(filled, model.get_ref("encode").predict(embedded), strict=True):
        doc.tensor = tensor
