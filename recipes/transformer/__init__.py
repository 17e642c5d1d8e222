"""Builds both sizes of the transformer: `python -m recipes.transformer --help`."""
