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

STAGES = [
    ingest,
    tokenise,
    find_list,
    parse_source,
    tag_source,
    train_alignment,
    align,
    parse_target,
    project,
    count,
    induce,
    label,
    train,
    curate,
    evaluate,
    tag_target,
    rate_entries,
    count_links,
    match,
]
"""In an order in which each finds its inputs. The command, `jobs/` and the DAG all follow it."""
