"""Rebuild a shipped language from Europarl: its network, its lexicon and its card.

This runs conf/model.toml. The run's folder stays, so a second build does only what has changed.
"""

import logging
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from discproj_spark.config import load_config
from discproj_spark.files.streams import plain_name, read_lines
from discproj_spark.models.storage import CARD, load_model, save_model
from discproj_spark.pipeline import run_pipeline

ROOT = Path(__file__).parents[1]
MODELS = ROOT / "discproj_spark" / "resources" / "models"
LARGEST = 3_000_000

TERMS = """
The parallel text is part of Europarl (Koehn 2005), which has no known copyright restriction.
The weights hold single words of that text, and no passage. `lexicon.tsv` is the induced
lexicon, which nobody has reviewed. The scores are in `docs/results.md`.
"""


def corpora(lang: str, bitext: Path, pairs: int, folder: Path) -> Iterator[dict[str, str]]:
    """The first `pairs` lines of each Europarl corpus of the language, copied to the folder."""
    files = {plain_name(file).name: file for file in bitext.glob(f"europarl*.{lang}-en.*")}
    folder.mkdir(parents=True, exist_ok=True)
    for stem in sorted({name.rpartition(".")[0] for name in files}):
        names = {"source": f"{stem}.en", "target": f"{stem}.{lang}"}
        if files.keys() >= {*names.values()}:
            for name in names.values():
                lines = islice(read_lines(files[name]), pairs)
                (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
            yield {side: str(folder / name) for side, name in names.items()}


def copy_without_examples(lexicon: Path, copy: Path) -> None:
    """The package holds no passage of the corpus."""
    table = pd.read_csv(lexicon, sep="\t", dtype=str, keep_default_na=False, encoding="utf-8-sig")
    table.drop(columns=["example", "example_english"]).to_csv(copy, sep="\t", index=False)


def ship(lang: str, run: Path, models: Path) -> None:
    """Put the run's model and its lexicon in the place of the shipped ones."""
    trained, folder = run / "models" / "best-induced", models / lang
    card = f"# {lang}\n" + (trained / CARD).read_text("utf-8").partition("\n")[2] + TERMS
    shutil.rmtree(folder, ignore_errors=True)
    save_model(replace(load_model(trained), argument_parser="auto"), folder, card)
    copy_without_examples(run / "lexicon.tsv", folder / "lexicon.tsv")
    if sum(file.stat().st_size for file in folder.iterdir()) >= LARGEST:
        sys.exit(f"{folder} is too large to ship. Build it from fewer --pairs.")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    parser.add_argument("bitext", type=Path, help="holds europarl*.LANG-en.en and .LANG")
    parser.add_argument("--pairs", type=int, default=100_000, help="the most from one corpus")
    parser.add_argument("--run", type=Path, help="the run's folder [out-LANG]")
    parser.add_argument("--models", type=Path, default=MODELS, help="where the model goes")
    parser.add_argument("--set", action="append", default=[], help="as for `discproj run`")
    given = parser.parse_args()
    lang, run = given.lang, given.run or Path(f"out-{given.lang}")
    found = list(corpora(lang, given.bitext, given.pairs, run.with_name(f"{run.name}-text")))
    if not found:
        sys.exit(
            f"{given.bitext} has no europarl*.{lang}-en.en with its .{lang}. Unpack them there."
        )
    options = {"lang": lang, "corpus": found, "output": str(run)}
    run_pipeline(load_config(str(ROOT / "conf" / "model.toml"), options, given.set))
    ship(lang, run, given.models)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("discproj_spark").setLevel(logging.INFO)
    main()
