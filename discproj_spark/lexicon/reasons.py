"""Why a candidate is no entry, in words that follow "it". The rules stand in their order."""

REASONS = {
    "punctuation": "starts or ends with a punctuation mark",
    "spelling": "is counted as a spelling of another candidate",
    "min_translations": "translates an English connective too seldom",
    "min_share": "translates one in too small a share of its occurrences",
    "min_meaning": "mostly answers to English words that are never connectives",
    "min_together": "mostly takes unrelated words for the parts of one connective",
    "fragment": "is a piece of a longer phrase",
    "padded": "is an entry with words around it that change nothing",
    "min_confidence": "behaves too little like a whole connective",
}
"""By `candidate_stats.rule`."""
