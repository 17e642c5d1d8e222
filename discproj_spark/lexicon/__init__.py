"""Inducing a lexicon from what the English connectives are translated with."""
