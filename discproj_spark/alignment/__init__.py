"""Word alignment: two HMMs trained by agreement, and the heuristics that join their links."""
