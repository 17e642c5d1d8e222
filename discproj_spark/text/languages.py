"""Languages: codes and names (langcodes), stop words, and which one a text is in (py3langid)."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

T = TypeVar("T")

_PASSAGE = 160  # Characters. A single short sentence says little about its language.
_SURE, _RULED_OUT = 0.9, 0.01
_WORD = re.compile(r"[^\W\d_]+")
_SUBTAGS = re.compile(r"[^\W\d_]+([-_][A-Z][a-z]{3})?([-_][a-zA-Z]{2})?(?![^\W_])")
_PASSAGES = re.compile(rf"(?s).{{{_PASSAGE // 4},{_PASSAGE}}}\S{{0,20}}")


@lru_cache(maxsize=4096)
def language_tag(name: str) -> str | None:
    """The BCP 47 tag of a code or a name: "de" for "deu" or "German", "pt-BR" for "pt_br"."""
    import langcodes

    name = name.strip()
    if re.fullmatch(r"[a-zA-Z]{2,3}([-_]\w+)*", name) and langcodes.tag_is_valid(name):
        language = langcodes.Language.get(name).prefer_macrolanguage()
    elif len(name) > 3 or not name.isascii():
        try:
            language = langcodes.find(name)
        except LookupError:
            return None
    else:
        return None
    # CLDR prefers "fil" to the ISO 639-1 code, which is the one that spaCy and py3langid know.
    return re.sub(r"^fil\b", "tl", str(language)) if language.language else None


def language_code(name: str) -> str | None:
    """The language without its region and script: "de" for "de-DE", "deu_Latn" or "German"."""
    tag = language_tag(name)
    return tag and tag.partition("-")[0]


@cache
def language_name(lang: str) -> str:
    """The language's English name, or else the code as given."""
    from langcodes.registry_parser import parse_registry  # CLDR's names take a second to load.

    code = language_code(lang)
    names = (entry["Description"][0] for entry in parse_registry() if entry.get("Subtag") == code)
    return re.sub(r"^Modern | \(.*", "", next(names, lang)) if code else lang


@cache
def stop_words(lang: str) -> Container[str]:
    """spaCy's list of a language's function words, in small letters. It may be empty."""
    from discproj_spark.text.spacy_rules import language_defaults

    return language_defaults(lang).stop_words if lang else ()


@lru_cache(maxsize=1024)
def closest_variant(wanted: str, labels: tuple[str, ...]) -> int | None:
    """The index of the label that best fits the tag `wanted`, or None if none is its language."""
    import langcodes

    wanted = language_tag(wanted) or wanted
    tags = [language_tag(label) or "und" for label in labels]
    fits = [
        (tag != wanted, langcodes.tag_distance(wanted, tag), index)
        for index, tag in enumerate(tags)
        if (codes := {language_code(tag), language_code(wanted)}) == {"no", "nb"} or len(codes) == 1
    ]
    return min(fits)[2] if fits else None


def named_language(name: str, lang: str = "") -> str | None:
    """As `language_tag`, for a word in the name of a file or column, which may well be no language.

    Thousands of short words are codes or names of some language ("txt", "doc", "label"), so only
    languages with a code of two letters count, and `lang`.
    """
    code = None if name.lower() == "src" else language_code(name)
    return language_tag(name) if code and (len(code) == 2 or code == language_code(lang)) else None


def languages_in(name: str, lang: str = "") -> list[re.Match[str]]:
    """The parts of a file's name that say what language it is in. A pair, as "de-en", does not."""
    found, end = [], 0
    for word in _WORD.finditer(name):
        if word.start() < end or not (tag := named_language(word[0], lang)):
            continue
        whole = _SUBTAGS.match(name, word.start()) or word
        part = whole if language_tag(whole[0]) else word
        second = _WORD.match(name, word.end() + 1) if name[word.end() :].startswith("-") else None
        pair = {tag, second and named_language(second[0], lang)} - {None}
        if second and len(pair) == 2 and "en" in pair and (second[0].islower() or part is word):
            end = (_SUBTAGS.match(name, second.start()) or second).end()
        else:
            found.append(part)
            end = part.end()
    return found


def language_of_file(name: str) -> str | None:
    """The tag of the last language in a file's name: "de" for "corpus.de.tc" or "news.deu.gz"."""
    parts = languages_in(re.sub(r".*[/#]", "", name))
    return language_tag(parts[-1][0]) if parts else None


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """At most `count` of the items, evenly spaced."""
    return items[:: -(-len(items) // count) or 1]


@cache
def identifier() -> Any:
    """py3langid's language identifier, set to give probabilities."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def family_of(lang: str) -> str:
    """The code of the macrolanguage, whose members are hard to tell apart: "sh" for Croatian."""
    from langcodes.data_dicts import MACROLANGUAGES

    return MACROLANGUAGES.get(lang, lang)


@cache
def _labels(lang: str) -> frozenset[str]:
    """The identifier's labels for a language and its family."""
    family = family_of(language_code(lang) or lang)
    return frozenset(label for label in identifier().labels if family_of(label) == family)


def passages_of(texts: Sequence[str], count: int) -> Sequence[str]:
    """Passages of equal length, spread over the texts and, if those are few, over each text."""
    step = 2 * _PASSAGE
    pieces = [
        text[start : start + step]
        for text in spread(texts, 4 * count)
        for start in spread(range(0, len(text), step), max(4 * count // len(texts), 1))
    ]
    return spread(_PASSAGES.findall(" ".join(pieces)), count)


def likelihood(texts: Sequence[str], lang: str) -> float:
    """The probability that the texts are in the language; 0 if the identifier does not know it."""
    text, labels = " ".join(text[: 2 * _PASSAGE] for text in spread(texts, 10)), _labels(lang)
    return sum(probability for label, probability in identifier().rank(text) if label in labels)


def other_language(texts: Sequence[str], lang: str, passages: int = 100) -> str | None:
    """The code of the language that most of the texts are surely in, if that is not `lang`.

    None where the identifier does not know `lang`, is unsure, or has too little text. It reads
    so many passages, spread over the texts, whose number and length therefore hardly matter.
    """
    sample = passages_of(texts, passages)
    # It takes some small languages, whose codes have three letters, for a large neighbour.
    if not sample or not any(len(label) == 2 for label in _labels(lang)):
        return None
    votes: Counter[str] = Counter()
    for passage in sample:
        best, _ = identifier().classify(passage)
        if best == "zxx" or best in _labels(lang):  # ISO 639's code for no language
            continue
        if likelihood([passage], best) >= _SURE and likelihood([passage], lang) < _RULED_OUT:
            votes[best] += 1
    return votes.most_common(1)[0][0] if 2 * votes.total() > len(sample) else None
