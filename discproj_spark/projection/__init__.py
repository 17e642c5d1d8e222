"""Carrying English connectives across word links."""
