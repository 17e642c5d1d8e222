"""The commands that run the pipeline."""

from typing import Annotated, Any

from typer import Argument, Exit, Option, echo

from discproj_spark.engine.application import application
from discproj_spark.errors import InputError

Given = str | None


@application()
def run(
    config: Annotated[
        Given, Argument(help="A TOML file, or a shipped one such as europarl-de.")
    ] = None,
    source: Annotated[list[str] | None, Option(help="English text, a sentence a line.")] = None,
    target: Annotated[list[str] | None, Option(help="Its translation, line by line.")] = None,
    corpus: Annotated[list[str] | None, Option(help="Both in one file: TSV, TMX, …")] = None,
    lang: Annotated[Given, Option(help="The target language's code.")] = None,
    lexicon: Annotated[
        Given, Option(help="A list of its connectives, or a curated lexicon.tsv.")
    ] = None,
    gold: Annotated[Given, Option(help="Annotated text to score on. Never learnt from.")] = None,
    max_pairs: Annotated[
        int | None, Option(min=0, help="Read only the first N pairs, for a quick look. 0 is all.")
    ] = None,
    output: Annotated[Given, Option(help="The run's folder.  [default: out]")] = None,
    encoder: Annotated[
        bool, Option("--encoder", help="Also train best-encoder. Needs the extra [encoder].")
    ] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a run of another language.")
    ] = False,
    stage: Annotated[Given, Option(help="Run only this stage.")] = None,
    sets: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change any setting.")
    ] = None,
) -> None:
    """Make a lexicon and taggers from a parallel corpus.

    With no corpus, it continues the run in the output folder, or else runs the bundled sample.
    """
    from discproj_spark.config import load_config

    sources, targets = source or [], target or []
    if len(sources) != len(targets):
        raise InputError("Give one --target for each --source.")
    corpora = [{"source": s, "target": t} for s, t in zip(sources, targets, strict=True)]
    corpora += [{"path": path} for path in corpus or []]
    options: dict[str, Any]
    options = {"corpus": corpora or None, "lang": lang, "lexicon": lexicon, "gold": gold}
    options |= {"max_pairs": max_pairs, "output": output}
    sets = sets or []
    settings = load_config(config, options, ["encoder.enabled=true", *sets] if encoder else sets)

    from discproj_spark.pipeline import run_pipeline

    try:
        run_pipeline(settings, stage, overwrite=overwrite)
    except KeyboardInterrupt:
        echo("discproj: Interrupted. Run the same command again to resume.", err=True)
        raise Exit(130) from None
    if stage in (None, "publish"):
        from discproj_spark.cli.summary import print_summary

        print_summary(settings)
