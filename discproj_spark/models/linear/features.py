"""Named groups of features, of which each classifier picks its own.

A group is a function from a candidate to strings. To add one, list it in `GROUPS`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from discproj_spark.models.linear import clause_features, context_features, paper_features
from discproj_spark.models.linear.candidate import Candidate
from discproj_spark.text.document import Parse

WordGroup = Callable[[Candidate], list[str]]
ParseGroup = Callable[[Candidate, Parse], list[str]]


def _if_parsed(group: ParseGroup) -> WordGroup:
    return lambda candidate: group(candidate, parse) if (parse := candidate.document.parse) else []


GROUPS: dict[str, WordGroup] = {
    "string": paper_features.string,
    "tree": _if_parsed(paper_features.tree),
    "right-vp": _if_parsed(paper_features.right_vp),
    "pos/md": _if_parsed(paper_features.pos_md),
    "negation": _if_parsed(paper_features.negation),
    "verb": _if_parsed(paper_features.verb),
    "stretch": clause_features.stretch,
    "verbs": _if_parsed(clause_features.verbs),
    "attachment": _if_parsed(clause_features.attachment),
    "use": _if_parsed(clause_features.use),
    "mood": _if_parsed(clause_features.mood),
    "words": context_features.words,
    "gap": context_features.gap,
    "tags": _if_parsed(context_features.tags),
    "dependencies": _if_parsed(context_features.dependencies),
    "next-verb": _if_parsed(context_features.next_verb),
    "subjects": _if_parsed(context_features.subjects),
}


@dataclass(frozen=True)
class Features:
    """A choice of groups. Those that need a parse give nothing where there is none."""

    plain: tuple[str, ...] = ("string",)
    """Groups whose features weigh the same for every form."""
    crossed: tuple[str, ...] = ()
    """Groups whose features count three times: for all forms, for the family, and for the form."""

    def __post_init__(self) -> None:
        if unknown := sorted({*self.plain, *self.crossed} - GROUPS.keys()):
            raise ValueError(f"unknown feature groups: {', '.join(unknown)}")

    def __call__(self, candidate: Candidate) -> list[str]:
        shared: list[str] = []
        for name in self.crossed:
            shared += GROUPS[name](candidate)
        form = f"{candidate.form}|"
        found = shared + [form + feature for feature in shared]
        if candidate.family:
            family = f"<{candidate.family}>"
            found += [family, *[family + feature for feature in shared]]
        for name in self.plain:
            found += GROUPS[name](candidate)
        return found
