"""An occurrence of a listed form, which may or may not be a connective."""

from discproj_spark.text.document import Document, Parse, Tokens
from discproj_spark.text.trees import clause_above, conjunct_after, heads_clause, top_of


class Candidate:
    """A candidate in its sentence. The forms of its `family` share weights."""

    __slots__ = ("document", "family", "form", "sentence", "tokens", "top")

    def __init__(self, document: Document, tokens: Tokens, form: str, family: str = "") -> None:
        self.document = document
        self.tokens = tokens
        self.form = form
        self.family = family
        self.sentence = document.sentence_at(tokens[0])
        self.top = top_of(document.parse, tokens) if document.parse else tokens[0]

    def at(self, values: list[str], token: int) -> str:
        """A token's word or tag, or "" outside the sentence.

        A line of a corpus has no neighbours, so no feature may see those of running text.
        """
        return values[token] if token in self.sentence else ""

    def grades_next_word(self) -> bool:
        """Whether it is a degree word that opens a phrase, as in ", however difficult"."""
        parse, token = self.document.parse, self.top
        return (
            parse is not None
            and len(self.tokens) == 1
            and parse.heads[token] == token + 1
            and parse.pos[token + 1] in ("ADJ", "ADV")
            and self.at(parse.pos, token - 1) in ("", "PUNCT", "CCONJ")
        )

    def dependants(self, parse: Parse) -> list[int]:
        """The words that depend on the candidate's."""
        tokens = self.tokens
        return [child for token in tokens for child in parse.children[token] if child not in tokens]

    def introduced(self, parse: Parse) -> int:
        """The head of the phrase that the candidate opens or modifies."""
        if (
            parse.pos[self.top] == "CCONJ"
            and (conjunct := conjunct_after(parse, self.top)) is not None
        ):
            return conjunct
        for child in self.dependants(parse):
            if child > self.top and parse.pos[child] != "PUNCT":
                return child
        return parse.heads[self.top]

    def clauses(self, parse: Parse) -> tuple[int, int | None]:
        """The heads of the candidate's own clause and of the one above it, if there is one."""
        own = self.introduced(parse)
        if not heads_clause(parse, own):
            own = clause_above(parse, own)
        above = clause_above(parse, own)
        return own, None if above == own else above
