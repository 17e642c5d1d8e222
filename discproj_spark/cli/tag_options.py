"""The options for models and input that `tag` and `count` share, and the texts that they give."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from discproj_spark.cli.evaluate import MODEL_HELP
from discproj_spark.errors import InputError

if TYPE_CHECKING:
    from discproj_spark.formats.annotated.passages import TaggedText
    from discproj_spark.formats.annotated.rows import ColumnReader
    from discproj_spark.models.protocol import Model
    from discproj_spark.tagging.text_tagger import ConnectiveTagger

log = logging.getLogger(__name__)


@dataclass
class TagOptions:
    """Each field is an option or argument of both commands."""

    files: Annotated[
        list[str] | None,
        Argument(help="Text, CoNLL-U or tables: files or folders. None, or -, is standard input."),
    ] = None
    model: Annotated[
        str | None, Option(help=f"{MODEL_HELP}  [default: that of each text's language]")
    ] = None
    lang: Annotated[
        str | None, Option(help="The language of all the texts.  [default: it is identified]")
    ] = None
    fast: Annotated[
        bool, Option("--fast", help="Use the network alone: many times as fast, and less right.")
    ] = False
    threshold: Annotated[
        float | None,
        Option(metavar="P", help="The least probability of a connective.  [default: 0.5]"),
    ] = None
    lexicon: Annotated[
        str | None,
        Option(metavar="FILE", help="A list of further connectives, or a curated lexicon."),
    ] = None
    lines: Annotated[bool, Option("--lines", help="Take each line as a text.")] = False
    column: Annotated[
        str | None,
        Option(metavar="NAME", help="Tag this column of CSV, TSV, JSON Lines, Parquet or Excel."),
    ] = None
    id_column: Annotated[
        str | None, Option("--id", metavar="NAME", help="Copy this column to the output, as id.")
    ] = None
    no_arguments: Annotated[
        bool, Option("--no-arguments", help="Leave out Arg1 and Arg2, which is faster.")
    ] = False
    encoding: Annotated[str, Option(help="The encoding of the input.")] = "utf-8"

    def __post_init__(self) -> None:
        if self.lines and self.column:
            raise InputError("--lines is for text, and --column for tables. Give one of the two.")
        if self.id_column and not self.column:
            raise InputError("--id names a table's column. Name the text's too, with --column.")
        self._by_language: dict[str, ConnectiveTagger] = {}

    def _tagger(self, model: "Model") -> "ConnectiveTagger":
        from discproj_spark.tagging.loading import with_options
        from discproj_spark.tagging.text_tagger import ConnectiveTagger

        model = with_options(model, self.fast, self.threshold, self.lexicon)
        return ConnectiveTagger.of(model, arguments=not self.no_arguments)

    @cached_property
    def _named(self) -> "ConnectiveTagger | None":
        from discproj_spark.tagging.loading import model_for

        return self._tagger(model_for(self.model, self.lang)) if self.model or self.lang else None

    def taggers(self, name: str, texts: Sequence[str]) -> list["ConnectiveTagger"]:
        """The tagger for each of these texts of the file `name`. See `ChooseTaggers`."""
        from discproj_spark.tagging.identification import UNDETERMINED, languages_of
        from discproj_spark.tagging.loading import shipped_model, transformer_alone
        from discproj_spark.tagging.text_tagger import ConnectiveTagger

        if self._named:
            return [self._named] * len(texts)
        langs, loaded = languages_of(texts, name), self._by_language
        if self.lexicon and len(seen := sorted({*langs, *loaded} - {UNDETERMINED})) > 1:
            raise InputError(
                f"--lexicon is for one language, but the texts seem to be in {' and '.join(seen)}. "
                "Say which with --lang."
            )
        for lang in set(langs) - set(loaded):
            if lang == UNDETERMINED:
                loaded[lang] = ConnectiveTagger.of(transformer_alone(lang))
            else:
                loaded[lang] = self._tagger(shipped_model(lang))
        return [loaded[lang] for lang in langs]

    @cached_property
    def names(self) -> list[str]:
        """The files to read, with those of the folders."""
        from discproj_spark.formats.annotated.texts import STDIN, list_texts
        from discproj_spark.models.transformer.transformer import LANGUAGES

        langs = [self._named.model.lang] if self._named else LANGUAGES
        return list_texts(self.files or [STDIN], langs, tables=bool(self.column), lines=self.lines)

    @property
    def keys(self) -> list[str]:
        """The columns that say which text a row of the output is about."""
        if self.id_column:
            return ["doc", "row", "id"]
        return ["doc", "row"] if self.lines or self.column else ["doc"]

    @cached_property
    def reader(self) -> "ColumnReader | None":
        """What reads the tables, if `--column` is given."""
        from discproj_spark.formats.annotated.rows import ColumnReader

        return ColumnReader(self.column, self.id_column, self.encoding) if self.column else None

    def tagged_texts(self, *, as_conllu: bool = False) -> Iterator["TaggedText"]:
        """Each file, line or cell in order, tagged as it is asked for."""
        from discproj_spark.formats.annotated.rows import line_rows
        from discproj_spark.formats.annotated.texts import open_text
        from discproj_spark.tagging.passages import tag_file, tag_rows

        if not self.files and sys.stdin.isatty():
            log.info("Type or paste a text, and end it with Ctrl-D.")
        for name in self.names:
            if self.reader:
                yield from tag_rows(self.taggers, self.reader.rows(name), name, as_conllu=as_conllu)
                continue
            text = open_text(name, self.encoding)
            if self.lines:
                yield from tag_rows(self.taggers, line_rows(text), name, as_conllu=as_conllu)
            else:
                yield from tag_file(self.taggers, text, as_conllu=as_conllu)


def with_tag_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command with the fields of `TagOptions` in place of its first parameter, for Typer."""
    shared = inspect.signature(TagOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def wrapper(**values: Any) -> None:
        options = TagOptions(**{name: values.pop(name) for name in shared})
        command(options, **values)
        if options.reader:  # Rows that were left out stop it once the others are written.
            options.reader.check()

    wrapper.__signature__ = inspect.Signature([*shared.values(), *own])  # type: ignore[attr-defined]
    return wrapper
