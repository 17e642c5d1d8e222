"""Score a run's lexicon: `python -m benchmarks.lexicon RUN [REFERENCE [GOLD]]`.

The reference is a lexicon such as DiMLex. With gold, the connective rates are also compared with
the rates in that gold. What the shipped scorer makes of a language that it was fitted to says
little of other languages: `recipes/lexicon_scorer.py` measures that.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from discproj_spark.analysis.run import Run
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.text.entry import Entry
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.senses import at_level
from discproj_spark.text.tokenise import tokeniser, tokeniser_name
from recipes.lexicon_references import Reference, frequent, missing

FIRST = 62  # The paper reports on this many.
FEWEST_IN_GOLD = 5


def main(folder: str, lexicon: str | None = None, gold: str | None = None) -> None:
    run, listed = Run(folder), read_lexicon(lexicon) if lexicon else []
    reference = Reference.of(run.lang, listed)
    rows = run.rows("FROM lexicon ORDER BY mean_dice DESC, aligned DESC, form")
    entries = list(map(Entry.from_row, rows))
    paper = run.column(
        "SELECT form FROM candidate_stats WHERE paper_rule IS NULL "
        "ORDER BY mean_dice DESC, aligned DESC, form"
    )
    common = frequent(listed, Path(folder)) if listed else []
    lists = {"paper's list": [(form,) for form in paper], "lexicon": [e.forms for e in entries]}
    for name, found in lists.items():
        print(f"{name}: {len(found)} entries")
        known = [bool(reference.entry(forms)) for forms in found]
        lacks = missing(common, {form for forms in found for form in forms})
        show("in the reference", known)
        show(f"of the first {FIRST} by mean Dice", known[:FIRST])
        show("recall of its frequent entries", (each.connective not in lacks for each in common))
    print(f"  missing: {'; '.join(lacks)}")
    readings(entries, reference)
    agreement([(e, theirs) for e in entries if (theirs := reference.entry(e.forms))])
    if gold:
        rates_in_gold(entries, gold, run.lang)


def readings(entries: Sequence[Entry], reference: Reference) -> None:
    """Unread entries count as bad. Give each a verdict in `recipes/lexicon_readings.tsv`."""
    verdicts = {entry.form: reference.is_good(entry.forms) for entry in entries}
    show("in the reference or well-formed", map(bool, verdicts.values()))
    for name, wanted in ("ill-formed", False), ("unread", None):
        forms = sorted(form for form, verdict in verdicts.items() if verdict is wanted)
        print(f"  {name} ({len(forms)}): {'; '.join(forms)}")


def agreement(both: Sequence[tuple[Entry, Entry]]) -> None:
    """With the reference's classes and senses, where it has them."""
    classes, senses = [], []
    for ours, theirs in both:
        if set(theirs.syntax) - {"other"}:
            classes.append(ours.category in theirs.syntax)
        if known := {at_level(sense, 2) for sense in theirs.senses if "." in sense}:
            senses.append(at_level(next(iter(ours.senses), ""), 2) in known)
    show("class as in the reference", classes)
    show("first sense as in the reference, at level 2", senses)


def rates_in_gold(entries: Sequence[Entry], gold: str, lang: str) -> None:
    """An occurrence counts as a connective if an annotated one holds its first word."""
    heads = {form: entry.form for entry in entries for form in entry.forms}
    texts = read_gold(gold)
    batch = tokeniser(tokeniser_name(lang)).batch([text.text for text in texts])
    totals, connectives = Counter[str](), Counter[str]()
    matcher = Matcher(heads)
    found = matcher.find(batch)
    starts = batch.starts[found.tokens.firsts]
    for number, row, start in zip(found.forms, batch.rows(found.tokens), starts, strict=True):
        spans = [span for annotation in texts[row].annotations for span in annotation.spans]
        totals[head := heads[matcher.forms[number]]] += 1
        connectives[head] += any(a <= start < b for a, b in spans)
    common = [entry for entry in entries if totals[entry.form] >= FEWEST_IN_GOLD]
    truth = [connectives[entry.form] / totals[entry.form] for entry in common]
    print(f"connective rate of the {len(common)} entries that are common in the gold")
    for name, rates in estimates(common).items():
        error = sum(abs(rate - true) for rate, true in zip(rates, truth, strict=True)) / len(truth)
        print(f"  {name}: mean error {error:.2f}")
    flags = zip(common, truth, strict=True)
    sure = InductionSettings().unambiguous_rate
    show("`ambiguous` as in the gold", (entry.ambiguous == (true < sure) for entry, true in flags))


def estimates(entries: Sequence[Entry]) -> dict[str, list[float]]:
    return {
        "connective_rate": [entry.connective_rate for entry in entries],
        "aligned / total": [entry.aligned / entry.total for entry in entries],
    }


def show(name: str, outcomes: Iterable[bool]) -> None:
    found = list(outcomes)
    print(f"  {name}: {sum(found)} of {len(found)} ({sum(found) / max(len(found), 1):.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
