"""The card of a projected model: what it learnt from, and on what terms."""

from collections.abc import Mapping
from pathlib import PurePath

from discproj_spark.files.addresses import redact
from discproj_spark.models.protocol import Model
from discproj_spark.models.transformer.tagger import JoinedTagger
from discproj_spark.training.systems import SYSTEMS

_GDTB = (
    "The shipped taggers learnt from the GUM Discourse Treebank (Liu et al. 2024). Its "
    "annotations are CC BY 4.0. Its texts have terms by genre, and those of essay, letter, "
    "podcast, fiction and whow are non-commercial."
)


def projected_card(
    system: str, model: Model, sizes: Mapping[str, int], english_model: str, given_list: str | None
) -> str:
    """The card, in Markdown. It names files, but not where they were kept."""
    corpora = ", ".join(f"`{name}` ({pairs:,} pairs)" for name, pairs in sizes.items())
    listed = given_list if "given" in SYSTEMS[system].lists else None
    size = model.transformer.size if isinstance(model, JoinedTagger) else None
    is_shipped = english_model in ("en", "en-encoder", "en-paper")
    return f"""
# {system} ({model.lang})

A connective tagger: {SYSTEMS[system].summary}.
Its labels were projected from an English tagger's output. It has seen no annotated target text.

| | |
|---|---|
| parallel text | {corpora} |
| English tagger | `{_name(english_model)}` |
| given list | {f"`{_name(listed)}`" if listed else "none"} |
| parser | {f"`{_name(model.parser)}`" if model.parser else "none: words and context alone"} |
| transformer | {f"the shipped {size} one, which has a card of its own" if size else "none"} |

## Terms

The terms of each source above carry over to this model.
{_GDTB if is_shipped or size else ""}
{"" if is_shipped else "See the English tagger's own card."}
"""


def _name(location: str) -> str:
    return PurePath(redact(location)).name
