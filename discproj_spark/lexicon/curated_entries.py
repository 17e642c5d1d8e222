"""The entries of a curated lexicon: the table's words, with the corpus's figures.

A filled cell stands, and an empty one is estimated. Where the corpus says nothing, it stays empty.
"""

from dataclasses import replace

from discproj_spark.formats.lexicons.cells import contents, shown_examples
from discproj_spark.lexicon.entries import Evidence
from discproj_spark.text.entry import Entry, Ruling


def curated_entry(row: Entry, induced: Entry | None, evidence: Evidence) -> Entry:
    """The estimate, overruled by each cell that the row fills."""
    estimate = _estimate(row, induced, evidence)
    senses = row.senses or estimate.senses
    if "senses" in row.edited and row.senses:
        senses = dict.fromkeys(row.senses)
    elif senses.keys() == estimate.senses.keys():
        senses = estimate.senses

    # A cell that shows the induced entry's examples or counterparts follows the new estimate.
    own = contents(row)
    drafted = contents(replace(induced, examples=shown_examples(induced))) if induced else {}
    stands = {
        name: name in row.edited or own[name] not in (None, drafted.get(name))
        for name in ("example", "counterparts")
    }
    counterparts = row.counterparts if stands["counterparts"] else estimate.counterparts
    is_best = own["example"] == contents(replace(row, examples=estimate.examples[:1]))["example"]
    spellings = row.spellings or estimate.spellings
    status = Ruling.KEPT if row.status else None
    return replace(
        estimate,
        connective=row.connective,
        spellings={word: estimate.spellings.get(word) for word in spellings},
        senses=senses,
        syntax=row.syntax or estimate.syntax,
        ambiguous=row.ambiguous,
        counterparts={word: estimate.counterparts.get(word) for word in counterparts},
        examples=row.examples if stands["example"] and not is_best else estimate.examples,
        id=row.id,
        status=status if induced else Ruling.ADDED,
        edited=row.edited,
        notes=row.notes,
    )


def _estimate(row: Entry, induced: Entry | None, evidence: Evidence) -> Entry:
    """What the corpus says of the row's forms together."""
    if induced and set(row.forms) == set(induced.forms):
        return induced
    (found,) = evidence.described([Entry(row.connective, dict.fromkeys(row.spellings))])
    if not induced:
        return found
    confidence = induced.confidence if induced.form in row.forms else None
    senses = found.senses or dict.fromkeys(induced.senses)
    return replace(found, confidence=confidence, senses=senses, syntax=induced.syntax)
