"""Finding the gold in a file or folder, taking one split of it, and checking it."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import webencodings

from discproj_spark.errors import InputError
from discproj_spark.files.addresses import redact
from discproj_spark.files.fetch import fetch
from discproj_spark.files.streams import files_in, open_bytes, plain_name, read_text, suffix
from discproj_spark.formats.annotated.brat import read_brat
from discproj_spark.formats.annotated.conllu import read_conllu
from discproj_spark.formats.annotated.corrected import is_header, read_corrected_table, read_jsonl
from discproj_spark.formats.annotated.offsets import Place, cuts_words, moved
from discproj_spark.formats.annotated.pcc import read_pcc
from discproj_spark.formats.annotated.pdtb import RELATION, read_pipes, without_comments
from discproj_spark.formats.annotated.texts import is_conllu
from discproj_spark.formats.tables import read_table, table_format
from discproj_spark.text.connective import AnnotatedText, Annotation
from discproj_spark.text.languages import language_code, language_name, other_language

Reader = Callable[[Path], Iterable[AnnotatedText]]

_GDTB = Path("rst", "gdtb", "pdtb")
_WSJ_SPLITS = dict.fromkeys(range(2, 22), "train") | {22: "dev", 23: "test"}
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
    return Gold(_one_per_text(kept), split, skipped)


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


def _documents(path: Path, shown: str) -> Iterator[tuple[Path, AnnotatedText]]:
    """The documents that have any text, each with its file."""
    reader, files = _gold_files(path, shown)
    if reader is read_pipes and path.is_dir():
        files = without_comments(files, path)
    first_file: dict[str, Path] = {}
    for file in files:
        for document in (each for each in reader(file) if each.text.strip()):
            # Merging two tables would bring back the rows that were deleted from one of them.
            other = first_file.setdefault(document.text, file)
            if reader is read_corrected_table and other != file:
                raise InputError(
                    f"{other.name} and {file.name} both mark {document.name}. Name the table that "
                    "is corrected."
                )
            yield file, document


def _gold_files(path: Path, shown: str) -> tuple[Reader, list[Path]]:
    """The reader of the gold's one format, and its files."""
    by_format = defaultdict(list)
    for file in files_in(path) if path.is_dir() else [path]:
        if reader := _reader_of(file):
            by_format[reader].append(file)
    if not by_format and path.is_file() and table_format(path) not in (None, "parquet"):
        return read_jsonl if suffix(path) == ".jsonl" else read_corrected_table, [path]
    conllu = by_format.pop(read_conllu, [])
    parsed = {plain_name(file).stem for file in conllu if suffix(file) == ".conllu"}
    # DISRPT gives each text twice, as .conllu and as .tok.
    conllu = [f for f in conllu if suffix(f) == ".conllu" or plain_name(f).stem not in parsed]
    if by_format:  # CoNLL-U without marks is a parse or a text that lies beside the gold.
        conllu = [file for file in conllu if any(each.annotations for each in read_conllu(file))]
    if conllu:
        by_format[read_conllu] = conllu
    if len(by_format) > 1:
        named = " and ".join(files[0].name for files in by_format.values())
        raise InputError(f"The gold's {named} differ in kind. Name a file or folder of one format.")
    if not by_format:
        raise InputError(
            f"{shown} holds no gold. Give PDTB pipes with their raw text, PCC's XML, DISRPT's "
            ".conllu or .tok (not .rels), or the CSV, JSON Lines, brat or CoNLL-U of "
            "`discproj tag`, saved as UTF-8."
        )
    return by_format.popitem()


def _reader_of(path: Path) -> Reader | None:
    if table_format(path) == "workbook":
        table = read_table(path, lambda cells, _: is_header(cells))
        return read_corrected_table if table.names else None
    with open_bytes(path) as stream:
        head = webencodings.decode(stream.read(4096), "utf-8")[0]
    if RELATION.search(head):
        return read_pipes
    if "<discourse" in head and "<tokens>" in head:
        return read_pcc
    if re.match(r'\s*\{.*"doc"\s*:', head):
        return read_jsonl
    if suffix(path) == ".ann":
        return read_brat
    if any(is_header(re.split("[,;\t|]", line)) for line in head.splitlines()):
        return read_corrected_table
    return read_conllu if is_conllu(path, head) else None


def _one_per_text(documents: Iterable[AnnotatedText]) -> list[AnnotatedText]:
    """Documents whose texts differ at most in white space become one, with all their connectives.

    TED-MDB annotates one talk in two files, the relations within sentences and those between them.
    Scored apart, each file would count the other's connectives as false alarms.
    """
    by_text: dict[str, AnnotatedText] = {}
    for document in documents:
        first = by_text.setdefault("".join(document.text.replace("\ufeff", "").split()), document)
        if first is not document:
            log.info("%s and %s annotate one text, and count as one", first.name, document.name)
            is_same = document.text == first.text
            first.annotations += document.annotations if is_same else moved(document, first.text)
    for document in by_text.values():
        by_place: dict[Place, Annotation] = {}
        for each in document.annotations:  # A second row on the same words adds its sense.
            earlier = by_place.get(each.spans, each)
            senses = tuple(dict.fromkeys(earlier.senses + each.senses))
            by_place[each.spans] = replace(earlier, senses=senses)
        document.annotations = [by_place[spans] for spans in sorted(by_place)]
    return list(by_text.values())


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
