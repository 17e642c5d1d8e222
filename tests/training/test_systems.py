"""Training the nine systems on made examples, and the shipped German model."""

from dataclasses import replace

import numpy as np
import pytest

from discproj_spark.evaluation.scores import evaluate
from discproj_spark.formats.annotated.gold import read_gold
from discproj_spark.models.tagger import Tagger
from discproj_spark.resources import resource
from discproj_spark.tagging.loading import open_model
from discproj_spark.text.analyser import Analyser
from discproj_spark.text.batch import Batch
from discproj_spark.text.entry import Entry
from discproj_spark.text.ragged import Ragged
from discproj_spark.text.senses import at_level
from discproj_spark.training.cards import projected_card
from discproj_spark.training.labels import Labels, TrainingSet
from discproj_spark.training.lists import Lists
from discproj_spark.training.network import recipes
from discproj_spark.training.network.forms import form_rules
from discproj_spark.training.network.recipes import projected_network
from discproj_spark.training.systems import SYSTEMS, TrainingSettings
from support import analyse, by_text

REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
CONTRAST, CONCESSION = "Comparison.Contrast", "Comparison.Concession.Arg2-as-denier"
TIME, ADDITION = "Temporal.Synchronous", "Expansion.Conjunction"
NAMES = ("Anna", "Ben", "Cem", "Dora") * 10


def known(headword, senses=(), category=None):
    syntax = (category,) if category else ()
    return {headword: Entry(headword, senses=dict.fromkeys(senses), syntax=syntax)}


def training_set(lists, *examples, names=NAMES, parser=None):
    """Each example is a sentence's pattern, a form in it, two weights and a sense."""
    rows = [(text.format(name), *rest) for name in names for text, *rest in examples]
    texts, forms, positive, negative, senses = zip(*rows, strict=True)
    documents = Analyser.load("de", parser)(list(texts))
    batch = Batch.of(documents)
    tokens = Ragged.of([d.norms.index(form)] for d, form in zip(documents, forms, strict=True))
    weights = np.array(positive, float), np.array(negative, float)
    tokens = tokens.plus(batch.words.offsets[:-1])
    labels = Labels(tokens, np.array(forms, object), *weights, np.array(senses, object))
    return TrainingSet(batch, labels, lists, "de", parser)


def targets_of(training):
    return recipes.examples(training, form_rules(training.lists))[1]


def accepted(tagger, text):
    batch = Batch.of([analyse(text, tagger.lang, tagger.parser)])
    [found] = by_text(tagger.tag(batch), batch)
    return {each.form: each.sense for each in found if each.is_connective}


def test_context_tells_two_uses_and_two_senses_apart():
    examples = [
        ("Wir gehen, da {} ruft.", "da", 0.9, 0.1, REASON),
        ("Wir gingen, da rief {} gerade.", "da", 0.9, 0.1, TIME),
        ("{} ist da.", "da", 0, 0.9, None),
    ]
    tagger = projected_network(
        training_set(Lists(induced=known("da", category="adverbial")), *examples)
    )
    assert accepted(tagger, "Wir lachen, da Ida ruft.") == {"da": REASON}
    assert accepted(tagger, "Wir lachten, da rief Ida gerade.") == {"da": TIME}
    assert accepted(tagger, "Ida ist da.") == {}
    assert tagger.forms["da"].category == "adverbial"


def test_a_connective_that_translators_mostly_drop_is_still_learnt():
    dropped = [("{} ist nämlich krank.", "nämlich", 0, 0, None)] * 3
    kept = ("{} ist nämlich krank.", "nämlich", 1, 0, REASON)
    tagger = projected_network(training_set(Lists(induced=known("nämlich")), kept, *dropped))
    assert accepted(tagger, "Ida ist nämlich krank.") == {"nämlich": REASON}


def test_a_list_constrains_senses_and_its_spellings_share_an_entry():
    examples = ("Darum ruft {}.", "darum", 1, 0, REASON), ("Doch {} ruft.", "doch", 1, 0, CONTRAST)
    given = known("darum", (TIME, RESULT)) | known("doch") | known("obschon", (CONCESSION,))
    tagger = projected_network(training_set(Lists(given | {"drum": given["darum"]}), *examples))
    assert accepted(tagger, "Drum ruft Ida.") == {"darum": RESULT}
    assert accepted(tagger, "Doch Ida ruft.") == {"doch": CONTRAST}
    assert accepted(tagger, "Obschon Ida ruft.") == {"obschon": CONCESSION}


def test_a_match_is_filed_under_the_induced_entry_whatever_the_list_groups():
    given = [Entry("indessen", {"indes": None}), Entry("das heißt", {"d. h.": None})]
    given.append(Entry("obschon", {"obzwar": None}))
    lists = Lists.of(given, [], map(Entry, ["indessen", "indes", "das heißt"]))
    forms = form_rules(lists)
    assert {form: (rule.entry, rule.headword) for form, rule in forms.items()} == {
        "indessen": (None, "indessen"),
        "indes": (None, "indes"),
        "das heisst": (None, "das heißt"),
        "d. h.": (None, "d. h."),
        "obschon": (None, "obschon"),
        "obzwar": ("obschon", "obschon"),
    }


def test_a_link_to_no_connective_counts_half():
    taught = training_set(
        Lists(induced=known("x")), ("X kommt er", "x", 0.2, 0.5, REASON), names="-"
    )
    targets = targets_of(taught)
    assert [*targets.positive, *targets.negative] == pytest.approx([0.2, 0.25])


@pytest.mark.parametrize(("given", "expected"), [((), ["und", "doch"]), (["und doch"],) * 2])
def test_a_coordinator_and_an_adverb_are_two_connectives_unless_listed_as_one(given, expected):
    examples = ("Und {} ruft.", "und", 1, 0, ADDITION), ("Doch {} ruft.", "doch", 1, 0, CONTRAST)
    induced = known("und", category="coordinator") | known("doch") | known("und doch")
    lists = Lists({form: induced[form] for form in given}, induced=induced)
    tagger = projected_network(training_set(lists, *examples, names=NAMES[:4]))
    assert list(accepted(tagger, "Und doch ruft Ida.")) == expected


@pytest.mark.parametrize(
    ("positive", "sense", "medial"), [(0.3, ADDITION, 0), (0.9, ADDITION, 0.9), (0.3, RESULT, 0.3)]
)
def test_an_additive_particle_counts_only_where_it_opens_a_clause(positive, sense, medial):
    examples = [(text, "x", positive, 0, sense) for text in ("X kommt er", *["Er x kommt"] * 3)]
    taught = training_set(Lists(induced=known("x", category="adverbial")), *examples, names="-")
    assert targets_of(taught).positive.tolist() == [positive, medial, medial, medial]


def test_a_list_that_has_one_part_of_a_pair_keeps_the_pair_out():
    induced = known("nicht … sondern") | known("zwar … aber")
    lists = Lists(known("sondern") | known("zwar") | known("aber"), induced=induced)
    forms = form_rules(lists)
    matched = [form for form, rule in forms.items() if rule.matched]
    assert matched == ["aber", "sondern", "zwar", "zwar … aber"]


@pytest.mark.parametrize(("lang", "kind"), [("de", "transformer"), ("eu", "network")])
def test_the_network_stands_alone_where_the_transformer_does_not_know_the_language(lang, kind):
    taught = training_set(Lists(induced=known("da")), ("Geh, da {} ruft.", "da", 1, 0, REASON))
    assert SYSTEMS["best-induced"].train(replace(taught, lang=lang)).kind == kind


def test_with_no_positive_label_only_the_bare_list_is_trained():
    taught = training_set(Lists(known("da")), ("{} ist da.", "da", 0, 1, None))
    unlabelled = replace(taught, labels=taught.labels.take(np.empty(0, int)))
    trained = [n for n, s in SYSTEMS.items() if s.recipe(unlabelled if "crf" in n else taught)]
    assert trained == ["list-all"]


def test_the_largest_sample_that_reads_a_parse_is_parsed():
    assert TrainingSettings(best_pairs=8, classifier_pairs=7, crf_pairs=9).parsed_pairs == 9
    assert TrainingSettings(systems=["best", "best-induced"]).parsed_pairs == 0


def test_a_card_names_the_list_only_if_it_was_used_and_never_its_address():
    sources = ({"news": 1200}, "en", "https://me:secret@example.org/x/words.xml?key=1")
    best, induced = (
        projected_card(s, Tagger("it", None, {}), *sources) for s in ("best", "best-induced")
    )
    assert "`words.xml`" in best
    assert "secret" not in best
    assert "words.xml" not in induced
    assert "`news` (1,200 pairs)" in induced
    assert "words and context alone" in induced


@pytest.fixture(scope="module")
def german():
    return open_model("de")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er ist zwar müde, aber er kommt.", {"zwar … aber": "Concession"}),
        ("Wir gehen spazieren, auch wenn es regnet.", {"auch wenn": "Concession"}),
        ("Wenn es regnet, dann bleiben wir hier.", {"wenn … dann": "Condition"}),
        ("Entweder du kommst mit, oder ich gehe allein.", {"entweder … oder": "Disjunction"}),
        ("Sie spart, um ein Haus zu kaufen.", {"um … zu": "Purpose"}),
        ("Der Zug fiel aus, und wir nahmen den Bus.", {"und": "Conjunction"}),
        ("Wir kaufen Brot und Butter.", {}),
        ("Das gilt auch für die Kinder.", {}),
        ("Es geht um die Zukunft der Stadt.", {}),
    ],
)
def test_the_shipped_model(german, text, expected):
    found = {form: at_level(sense, 2) for form, sense in accepted(german, text).items()}
    assert {form: sense.split(".")[1] for form, sense in found.items()} == expected


def test_the_shipped_model_is_small_and_had_no_list():
    folder = resource("models", "de")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 5_000_000
    assert "| given list | none |" in (folder / "README.md").read_text("utf-8")


def test_the_shipped_model_on_pcc(german, data):
    scores = evaluate(german, read_gold(data / "gold" / "pcc"))
    assert scores.exact.f1.value >= 78
    assert scores.senses[2].value >= 84
