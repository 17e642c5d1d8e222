"""Which forms of a run's lists its network tags, and under which entries."""

from discproj_spark.models.curated import LISTED_BIAS
from discproj_spark.models.protocol import FormRule
from discproj_spark.text.phrase import GAP, as_form
from discproj_spark.training.lists import Lists


def form_rules(lists: Lists) -> dict[str, FormRule]:
    """Each form's rule, as far as the lists decide it. An entry's spellings all point to one.

    Where the given list groups spellings otherwise than the induced lexicon, the lexicon decides,
    since that is what the run publishes.
    """
    rules = {}
    for form, entry in sorted(lists.entries.items()):
        owner = lists.induced.get(form, entry)
        headword, main = owner.connective, owner.form
        if form not in lists.induced and main in lists.induced:
            headword, main = next(w for w in owner.spellings if as_form(w) == form), form
        is_alike = main.count(GAP) == form.count(GAP) and _is_unit(main, lists)
        listed = list(entry.senses) if form in lists.given else []
        rules[form] = FormRule(
            headword,
            family=owner.category or "",
            category=owner.category,
            entry=main if main != form and is_alike else None,
            filed_under=main if main != form and not is_alike else None,
            matched=_is_unit(form, lists),
            bias=LISTED_BIAS,
            senses=tuple((sense, 1.0) for sense in listed[:1]),
            allowed=tuple(listed),
        )
    return rules


def _is_unit(form: str, lists: Lists) -> bool:
    """Whether a form is tagged as a whole. Two kinds of induced phrase give way to their parts.

    The PDTB marks a coordinator apart from the entry after it: "and yet". And a list that has only
    "sondern" of "nicht … sondern" has chosen the shorter unit.
    """
    first, _, rest = form.replace(",", "").partition(" ")
    opens = first in lists.induced and lists.induced[first].category == "coordinator"
    listed = [part in lists.given for part in form.split(GAP)]
    is_split = (opens and rest in lists.induced) or (any(listed) and not all(listed))
    return form in lists.given or not is_split
