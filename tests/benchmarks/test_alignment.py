import gzip
import random
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "alignment.py"
ENGLISH = ["the", "house", "is", "small", "and", "we", "have", "many", "good", "friends"]
GERMAN = ["das", "Haus", "ist", "klein", "und", "wir", "haben", "viele", "gute", "Freunde"]


def test_a_word_for_word_translation_is_aligned_without_error(tmp_path):
    pytest.importorskip("thot")
    draw, gold = random.Random(0), tmp_path / "gold" / "rwth"
    sentences = [draw.sample(range(10), 6) for _ in range(50)]
    gold.mkdir(parents=True)
    (tmp_path / "bitext").mkdir()
    for lang, words in {"en": ENGLISH, "de": GERMAN}.items():
        text = "".join(" ".join(words[n] for n in sentence) + "\n" for sentence in sentences)
        (gold / f"rwth.{lang}").write_text(text)
        for name in ("europarl", "europarl-tokenised", "news"):
            file = tmp_path / "bitext" / f"{name}.de-en.{lang}.gz"
            file.write_bytes(gzip.compress(text.encode()))
    (gold / "rwth.talp").write_text("1-1 2-2 3-3 4-4 5-5 6-6\n" * 50)
    printed = subprocess.check_output([sys.executable, SCRIPT, tmp_path], text=True)
    assert printed.startswith("150 pairs\nours: AER intersection 0.0, grow_diag_final 0.0;")
    assert "thot: AER" in printed
