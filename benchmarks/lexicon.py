"""Score a run's lexicon: `python benchmarks/lexicon.py RUN [REFERENCE [GOLD]]`.

The reference is a lexicon such as DiMLex. With gold, the connective rates are also compared with
the rates in that gold. What the shipped scorer makes of a language that it was fitted to says
little of other languages: `lexicon_scorer.py` measures that.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
from lexicon_references import Reference, frequent, missing
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from discproj_spark.analysis.run import Run
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.formats.lexicons.lists import read_lexicon
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.stages.columns import batch_of
from discproj_spark.text.batch import Batch
from discproj_spark.text.entry import Entry
from discproj_spark.text.matcher import Matcher
from discproj_spark.text.tokenise import tokeniser, tokeniser_name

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
    common = frequent(listed, batches(folder)) if listed else []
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
    if run.lang == "fr":
        words = run.column(
            "SELECT target_form FROM projections WHERE source_connective = 'because'"
        )
        holding = [each for each in words if each and "parce" in each.split()]
        show('"parce" alone, in projections of "because"', (each == "parce" for each in holding))


def batches(folder: str) -> Iterator[Batch]:
    names = [f"target_{name}" for name in ("text", "words", "starts", "ends")]
    for rows in ds.dataset(Path(folder, "parquet", "tokens")).to_batches(names, batch_size=10_000):
        yield batch_of(pa.table(rows), "target")


def readings(entries: Sequence[Entry], reference: Reference) -> None:
    """Unread entries count as bad. Add their forms to `lexicon_readings.tsv`, with a verdict."""
    verdicts = {entry.form: reference.is_good(entry.forms) for entry in entries}
    show("in the reference or well-formed", map(bool, verdicts.values()))
    for name, wanted in ("ill-formed", False), ("unread", None):
        forms = sorted(form for form, verdict in verdicts.items() if verdict is wanted)
        print(f"  {name} ({len(forms)}): {'; '.join(forms)}")


def agreement(both: Sequence[tuple[Entry, Entry]]) -> None:
    """With what DiMLex says of ambiguity and syntax, where the reference says it."""
    marked = [(ours, theirs.ambiguous) for ours, theirs in both if theirs.ambiguous is not None]
    if len({ambiguous for _, ambiguous in marked}) > 1:
        print("ambiguity")
        show("ambiguous in the reference, and here", (e.ambiguous for e, a in marked if a))
        show("unambiguous there, and here", (not e.ambiguous for e, a in marked if not a))
        unambiguous = [not ambiguous for _, ambiguous in marked]
        for name, rates in estimates([entry for entry, _ in marked]).items():
            print(f"  area under the ROC curve, {name}: {roc_auc_score(unambiguous, rates):.2f}")
    if classed := [(e, theirs.main_class) for e, theirs in both if theirs.main_class]:
        print("syntax")
        show("same class", (entry.main_class == name for entry, name in classed))


def rates_in_gold(entries: Sequence[Entry], gold: str, lang: str) -> None:
    """An occurrence counts as a connective if an annotated one holds its first word."""
    heads = {form: entry.form for entry in entries for form in entry.forms}
    texts = read_gold(gold)
    batch = tokeniser(tokeniser_name(lang)).batch([text.text for text in texts])
    totals, connectives = Counter[str](), Counter[str]()
    for text, document, matches in zip(
        texts, batch.documents, Matcher(heads).by_text(batch), strict=True
    ):
        spans = [span for annotation in text.annotations for span in annotation.spans]
        for tokens, form in matches:
            totals[heads[form]] += 1
            connectives[heads[form]] += any(a <= document.starts[tokens[0]] < b for a, b in spans)
    common = [entry for entry in entries if totals[entry.form] >= FEWEST_IN_GOLD]
    truth = [connectives[entry.form] / totals[entry.form] for entry in common]
    print(f"connective rate of the {len(common)} entries that are common in the gold")
    for name, rates in estimates(common).items():
        error = sum(abs(rate - true) for rate, true in zip(rates, truth, strict=True)) / len(truth)
        print(f"  {name}: Spearman {spearmanr(rates, truth)[0]:.2f}, mean error {error:.2f}")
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
