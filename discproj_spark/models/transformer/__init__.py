"""The multilingual transformer, which tags words with no lexicon, in a small and a large size."""
