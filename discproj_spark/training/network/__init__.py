"""The network, which learns from word links, from gold, or from the transformer."""
