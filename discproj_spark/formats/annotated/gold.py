"""Finding the gold in a file or folder, taking one split of it, and checking it."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import webencodings

from discproj_spark.errors import InputError
from discproj_spark.files.fetch import fetch, redact
from discproj_spark.files.streams import files_in, open_bytes, plain_name, read_text, suffix
from discproj_spark.formats.annotated.brat import read_brat
from discproj_spark.formats.annotated.conllu import LOOKS_LIKE
from discproj_spark.formats.annotated.conllu_marks import read_conllu
from discproj_spark.formats.annotated.corrected import is_header, read_corrected_table, read_jsonl
from discproj_spark.formats.annotated.merging import one_per_text
from discproj_spark.formats.annotated.offsets import cuts_words
from discproj_spark.formats.annotated.pcc import read_pcc
from discproj_spark.formats.annotated.pdtb import RELATION, read_pipes, without_comments
from discproj_spark.formats.tables import read_table, table_format
from discproj_spark.text.connective import AnnotatedText
from discproj_spark.text.languages import language_code, language_name, other_language

_GDTB = Path("rst", "gdtb", "pdtb")
_WSJ_SPLITS = dict.fromkeys(range(2, 22), "train") | {22: "dev", 23: "test"}
_PIPES, _PCC, _JSONL, _CONLLU = "PDTB pipes", "PCC's XML", "JSON Lines", "CoNLL-U"
_TABLE, _BRAT = "a table", "brat's standoff"
_READERS: dict[str, Callable[[Path], Iterable[AnnotatedText]]] = {
    _PIPES: lambda file: [read_pipes(file)],
    _PCC: lambda file: [read_pcc(file)],
    _BRAT: lambda file: [read_brat(file)],
    _JSONL: read_jsonl,
    _TABLE: read_corrected_table,
    _CONLLU: read_conllu,
}
_MASKED, _CUT = "its text is masked as ____", "its spans cut words"

log = logging.getLogger(__name__)


class Gold(list[AnnotatedText]):
    """Documents, with the name of their split and, for each one that was skipped, the reason."""

    def __init__(self, texts: Iterable[AnnotatedText], split: str, skipped: dict[str, str]) -> None:
        super().__init__(texts)
        self.split, self.skipped = split, skipped

    def check_language(self, lang: str) -> None:
        """Refuse gold that says that it is in another language, or surely is."""
        for document in self:
            if document.lang and language_code(document.lang) != language_code(lang):
                raise InputError(
                    f"The gold gives {document.name} the language {document.lang[:40]}, but the "
                    f"tagger is for {lang}. Keep gold of that language alone, or correct its lang."
                )
        if other := other_language([document.text for document in self], lang):
            raise InputError(
                f"The gold is mostly in {language_name(other)}, but the tagger is for "
                f"{language_name(lang)}. Name gold and a tagger of one language."
            )


def gold_to_score(location: Path | str, lang: str, split: str | None = None) -> Gold:
    """The gold as both `evaluate` and a run take it: its test split, if it has splits."""
    gold = read_gold(location, split, default_split="test")
    gold.check_language(lang)
    return gold


def read_gold(
    location: Path | str, split: str | None = None, *, default_split: str = "all"
) -> Gold:
    """The documents of a file or folder, each with its explicit connectives in order.

    `split` is "all", a split's name, or several joined by "+". Without it, gold that has splits
    gives `default_split` (dev in place of a missing test), and other gold is read whole.
    """
    path, shown = fetch(location), redact(str(location))
    listed = _listed_splits(path)
    labelled = [
        (listed.get(document.name) or _split_by_name(file), document)
        for file, document in _documents(path / _GDTB if (path / _GDTB).is_dir() else path, shown)
    ]
    split = _chosen_split({label for label, _ in labelled}, split, default_split, shown)
    documents = [each for label, each in labelled if split == "all" or label in split.split("+")]
    faults = [_fault(document) for document in documents]
    skipped = {each.name: fault for each, fault in zip(documents, faults, strict=True) if fault}
    kept = [each for each, fault in zip(documents, faults, strict=True) if not fault]
    if faults.count(_CUT) >= max(len(kept), 1):
        raise InputError(
            f"{shown}, document {documents[faults.index(_CUT)].name}: most spans cut words, so "
            "their offsets do not count the characters of this text. Use the text that was "
            "annotated, unchanged."
        )
    if not any(document.annotations for document in kept):
        cause = "its text is masked. Restore the text first" if skipped else "it marks none"
        raise InputError(f"{shown} gives no explicit connective: {cause}.")
    for reason in dict.fromkeys(skipped.values()):
        names = [name for name in skipped if skipped[name] == reason]
        log.warning("Skipped %d document(s) of %s (%s: %s)", len(names), shown, names[0], reason)
    return Gold(one_per_text(kept), split, skipped)


def _chosen_split(labels: set[str | None], asked: str | None, default: str, shown: str) -> str:
    splits = {label for label in labels if label}
    if not asked and len(splits) < 2:
        return min(splits) if splits and splits == labels else "all"
    split = asked or ("dev" if default == "test" and "test" not in splits else default)
    if split != "all" and (missing := set(split.split("+")) - splits):
        raise InputError(
            f"{shown} has no split {min(missing)}. Choose from: "
            f"{', '.join([*sorted(splits), 'all'])}."
        )
    return split


def _fault(document: AnnotatedText) -> str | None:
    if document.text.count("_") > sum(map(str.isalpha, document.text)):
        return _MASKED
    return _CUT if cuts_words(document) else None


def _gold_files(path: Path, shown: str) -> tuple[str, list[Path]]:
    """The format of the gold, of which there must be one, and its files."""
    by_format: dict[str, list[Path]] = defaultdict(list)
    for file in files_in(path) if path.is_dir() else [path]:
        if format := _format_of(file):
            by_format[format].append(file)
    if not by_format and path.is_file() and table_format(path) not in (None, "parquet"):
        return _JSONL if suffix(path) == ".jsonl" else _TABLE, [path]  # Its reader names the fault.
    # DISRPT gives each text twice, as .conllu and as .tok.
    parsed = {plain_name(file).stem for file in by_format[_CONLLU] if suffix(file) == ".conllu"}
    conllu = [
        f
        for f in by_format.pop(_CONLLU)
        if suffix(f) == ".conllu" or plain_name(f).stem not in parsed
    ]
    if by_format:  # CoNLL-U without marks is a parse or a text that lies beside the gold.
        conllu = [file for file in conllu if any(each.annotations for each in read_conllu(file))]
    match [(format, files) for format, files in [*by_format.items(), (_CONLLU, conllu)] if files]:
        case []:
            raise InputError(
                f"{shown} holds no gold. Give PDTB pipes with their raw text, PCC's XML, DISRPT's "
                ".conllu or .tok (not .rels), or the CSV, JSON Lines, brat or CoNLL-U of "
                "`discproj tag`, saved as UTF-8."
            )
        case [found]:
            return found
        case several:
            named = " and ".join(f"{format} ({files[0].name})" for format, files in several)
            raise InputError(f"{shown} holds gold as {named}. Name a file or folder of one format.")


def _documents(path: Path, shown: str) -> Iterator[tuple[Path, AnnotatedText]]:
    """The documents of all the files, each with its file."""
    format, files = _gold_files(path, shown)
    if format == _PIPES and path.is_dir():
        files = without_comments(files, path)
    table_of: dict[str, Path] = {}
    for file in files:
        for document in _READERS[format](file):
            if not document.text.strip():
                continue
            # Merging would bring back the rows that were deleted from one of them.
            if format == _TABLE and (other := table_of.setdefault(document.text, file)) != file:
                raise InputError(
                    f"{other.name} and {file.name} both mark {document.name}. Name the table that "
                    "is corrected."
                )
            yield file, document


def _format_of(path: Path) -> str | None:
    if table_format(path) == "workbook":
        return _TABLE if read_table(path, lambda cells, _: is_header(cells)).names else None
    with open_bytes(path) as stream:
        head = webencodings.decode(stream.read(4096), "utf-8")[0]
    if RELATION.search(head):
        return _PIPES
    if "<discourse" in head and "<tokens>" in head:
        return _PCC
    if re.match(r'\s*\{.*"doc"\s*:', head):
        return _JSONL
    if suffix(path) == ".ann":
        return _BRAT
    if any(is_header(re.split("[,;\t|]", line)) for line in head.splitlines()):
        return _TABLE
    return _CONLLU if suffix(path) == ".conllu" or LOOKS_LIKE.match(head) else None


def _listed_splits(path: Path) -> dict[str, str]:
    """Each document's split in GUM's splits.md, which may lie above the folder that was named."""
    folders = [path, *path.absolute().parents[:6]]
    file = next((f / "splits.md" for f in folders if (f / "splits.md").is_file()), None)
    sections = re.split(r"^## +(\S+)", read_text(file) if file else "", flags=re.MULTILINE)[1:]
    return {
        name: split
        for split, listed in zip(sections[::2], sections[1::2], strict=True)
        for name in re.findall(r"\* +(\S+)", listed)
    }


def _split_by_name(file: Path) -> str | None:
    if section := re.match(r"wsj_(\d\d)", file.name):
        return _WSJ_SPLITS.get(int(section[1]))
    named = re.search(r"(?:^|[-_.])(train|dev|test)\.", file.name)
    return named[1] if named else None
