"""Build both sizes of the transformer, and put them in the package. The same command resumes.

It needs the extra [encoder] and onnxscript. To train on another machine, stop once WORK has
`sentences.json.gz`, run `python -m recipes.transformer.train` there, and bring WORK back.
"""

import logging
from argparse import ArgumentParser
from pathlib import Path

from discproj_spark.resources import resource
from recipes.transformer.sentences import write_sentences
from recipes.transformer.ship import ship
from recipes.transformer.train import RECIPES, SENTENCES, Training

parser = ArgumentParser(prog="python -m recipes.transformer", description=__doc__)
parser.add_argument("gum", type=Path, help="a checkout of amir-zeldes/gum")
parser.add_argument("ntrex", type=Path, help="a checkout of MicrosoftTranslator/NTREX")
parser.add_argument("europarl", type=Path, help="holds europarl*.xx-en.en and .xx")
parser.add_argument("--work", type=Path, default=Path("out-transformer"), help="for checkpoints")
parser.add_argument("--recipe", choices=RECIPES, default="full")
parser.add_argument("--output", type=Path, default=resource("transformer"))
given = parser.parse_args()

logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("recipes").setLevel(logging.INFO)
recipe = RECIPES[given.recipe]
if not (file := given.work / SENTENCES).exists():
    given.work.mkdir(parents=True, exist_ok=True)
    write_sentences(given.gum, given.ntrex, given.europarl, recipe.lines, file)
ship(Training(given.work, recipe), given.output, given.recipe)
