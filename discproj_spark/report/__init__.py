"""`report.html`: a run's lexicon, translations, scores and costs in one file that opens offline."""
