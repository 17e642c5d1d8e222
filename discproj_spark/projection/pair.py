"""A sentence pair with all that projection needs."""

from dataclasses import dataclass

from discproj_spark.alignment.links import Alignment
from discproj_spark.text.connective import Connective
from discproj_spark.text.document import Document


@dataclass
class AlignedPair:
    """An English sentence, its translation, and the links between their words."""

    source: Document
    target: Document
    alignment: Alignment
    candidates: list[Connective]
    """Every potential English connective, whether the tagger accepted it or not."""
