"""Scoring a tagger against gold, with intervals and its errors in context."""
