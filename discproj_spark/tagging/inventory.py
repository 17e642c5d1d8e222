from collections.abc import Mapping

from discproj_spark.tagging.tagger import Tagger


def widened(tagger: Tagger, extra: Mapping[str, str | None] | None = None) -> Tagger:
    return tagger.extended(extra or {})
