"""The stages, one module each: tables in, table out."""

from discproj_spark.stages.align import align, train_alignment
from discproj_spark.stages.count import count
from discproj_spark.stages.curate import curate, rate_entries
from discproj_spark.stages.evaluate import evaluate
from discproj_spark.stages.induce import induce
from discproj_spark.stages.ingest import ingest
from discproj_spark.stages.label import label
from discproj_spark.stages.lists import find_list
from discproj_spark.stages.match import count_links, match
from discproj_spark.stages.parse import parse_source, parse_target
from discproj_spark.stages.project import project
from discproj_spark.stages.tag import tag_source, tag_target
from discproj_spark.stages.tokenise import tokenise
from discproj_spark.stages.train import train

TITLES = {
    ingest: "Reading the corpus",
    tokenise: "Splitting it into words",
    find_list: "Looking up your list",
    parse_source: "Parsing the English",
    tag_source: "Tagging the English",
    train_alignment: "Training the word aligner",
    align: "Aligning the words",
    parse_target: "Parsing the translations",
    project: "Projecting the connectives",
    count: "Counting candidates",
    induce: "Inducing the lexicon",
    label: "Labelling examples",
    train: "Training the taggers",
    curate: "Applying the lexicon",
    evaluate: "Scoring on the gold",
    tag_target: "Tagging the translations",
    rate_entries: "Counting each entry's uses",
    count_links: "Counting word links",
    match: "Matching the two sides",
}
STAGES = list(TITLES)
"""In an order in which each finds its inputs. The command, `jobs/` and the DAG all follow it."""
