"""`report.html`: a run's lexicon, translations, scores and costs in one file that opens offline."""

from discproj_spark.report.page import render_report

__all__ = ["render_report"]
