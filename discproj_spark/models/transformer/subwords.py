"""From words to XLM-R's subwords. Both sizes read the one vocabulary that is shipped."""

import re
from collections.abc import Sequence
from functools import cache

from sentencepiece import SentencePieceProcessor

from discproj_spark.models.transformer.windows import UNKNOWN
from discproj_spark.resources import resource
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.segmenters import UNSPACED
from discproj_spark.text.spelling import lower

_BOUNDARY = "▁"
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_MOST = 8
"""The most subwords of a word. A longer one is an address or debris."""


@cache
def vocabulary() -> SentencePieceProcessor:
    """XLM-R's SentencePiece model. The transformer's ids are one more than its own."""
    return SentencePieceProcessor(model_file=str(resource("transformer", "sentencepiece.model")))


def subwords_of(words: Sequence[str]) -> Ragged:
    """Each word's subword ids, of which there is at least one. Capitals make no difference.

    The words read as running text does: no space stands before a comma, or a word of Chinese.
    """
    number = vocabulary().piece_to_id  # 0 for an unknown piece
    found = []
    for word in words:
        pieces = vocabulary().encode_as_pieces(lower(word, ""))  # A list would start a thread.
        if _IS_UNSPACED(word) and pieces and number(pieces[0].lstrip(_BOUNDARY)):
            pieces[0] = pieces[0].lstrip(_BOUNDARY)
        numbers = [number(piece) for piece in pieces if piece != _BOUNDARY][:_MOST]
        found.append([each + 1 if each else UNKNOWN for each in numbers] or [UNKNOWN])
    return Ragged.of(found)
