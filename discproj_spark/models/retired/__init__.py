"""Readers for the kinds of model that release 0.2.0 stored, and that nothing makes any more."""
