"""Tokens, sentences, parses, phrases, senses and connectives."""

from discproj_spark.text.lazy_torch import defer_torch

defer_torch()  # Here, since whatever imports spaCy or thinc imports this package first.
