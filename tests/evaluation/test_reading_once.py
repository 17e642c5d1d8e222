from unittest.mock import patch

from discproj_spark.evaluation.scores import evaluate
from discproj_spark.models.transformer import small
from discproj_spark.tagging.loading import shipped_model
from discproj_spark.text.connective import AnnotatedText, Annotation


def test_one_reading_serves_the_tags_and_the_senses_of_the_gold():
    text = "Cats and dogs.\n\n" * 800 + "We stayed at home because it rained."  # two blocks
    start = text.index("because")
    because = Annotation(((start, start + 7),), ("Contingency.Cause.Reason",))
    with patch.object(small, "logits", wraps=small.logits) as logits:
        scores = evaluate(shipped_model("en"), [AnnotatedText("a", text, [because])])
    assert (logits.call_count, scores.exact.correct, scores.gold_senses[3].value) == (1, 1, 100)
