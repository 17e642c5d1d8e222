"""Discourse connectives for any language, projected from English over a parallel corpus."""
