"""The transformer as a kind of model, joined with the language's network if there is one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from discproj_spark.models.form_tagger import Candidates, FormTagger, Scores
from discproj_spark.models.network.tagger import NETWORK, Network, NetworkTagger
from discproj_spark.models.protocol import Files, FormRule, Model
from discproj_spark.models.transformer.labels import CATEGORIES, CATEGORY_COLUMNS
from discproj_spark.models.transformer.spans import proposals, span_probabilities, span_senses
from discproj_spark.models.transformer.subwords import subwords_of
from discproj_spark.models.transformer.transformer import WEIGHTS, Transformer
from discproj_spark.text.batch import Batch
from discproj_spark.text.ragged import Bools, Floats, Ragged
from discproj_spark.text.spelling import Speller
from discproj_spark.text.verdicts import Verdicts


class Joining(NamedTuple):
    """How two opinions make one. `benchmarks/accuracy.py` tries other values. Models store them."""

    share: float = 0.6
    """The transformer's weight in the mean of the two log odds."""
    least: float = 0.25
    """The least that the transformer counts for a rare form, so that it cannot veto a list."""
    unlisted: float = 0.05
    """The network's probability for a span that its lexicon lacks."""
    sense_share: float = 0.7
    """The transformer's weight in the mean of the two distributions of senses."""

    def joined(self, transformer: Floats, network: Floats) -> Floats:
        """The probability of each candidate. Neither part is ever so sure that it has a veto."""
        both = np.clip([transformer, network], 0.01, 0.99)
        log_odds = np.array([self.share, 1 - self.share]) @ np.log(both / (1 - both))
        return 1 / (1 + np.exp(-log_odds))


@dataclass
class JoinedTagger(FormTagger):
    """Its candidates are the matches of its forms, and the spans that the transformer proposes."""

    kind: ClassVar[str] = "transformer"
    format: ClassVar[int] = 1

    network: Network | None = None
    transformer: Transformer = field(default_factory=Transformer)
    joining: Joining = field(default_factory=Joining)
    budget: float = 1.0
    """The share of a batch's words that the transformer reads. It is not stored."""
    uncurated: "JoinedTagger | None" = None
    """If set, its doubts spend the budget, so that an edit to one entry reaches no other."""

    @classmethod
    def of(cls, model: Model) -> "JoinedTagger":
        """Any model's forms and network, joined with the large size if it ran on XLM-R."""
        if isinstance(model, JoinedTagger):
            return model
        shared = [each.name for each in fields(NetworkTagger) if hasattr(model, each.name)]
        own: dict[str, Any] = {"forms": {}, **{name: getattr(model, name) for name in shared}}
        own |= {"parser": None, "overlapping": True}
        own["argument_parser"] = model.parser or model.argument_parser
        return cls(**own, transformer=Transformer("large" if model.needs_encoder else "small"))

    @cached_property
    def network_alone(self) -> NetworkTagger | None:
        """The same tagger without the transformer."""
        own = {each.name: getattr(self, each.name) for each in fields(NetworkTagger)}
        return NetworkTagger(**own) if self.network else None

    @property
    def needs_encoder(self) -> bool:
        """The large size does."""
        return self.transformer.size == "large"

    @cached_property
    def sense_labels(self) -> Sequence[str]:
        """The transformer's senses, and then any other that the network learnt from a list."""
        theirs = self.network.senses if self.network else ()
        return list(dict.fromkeys([*self.transformer.senses, *theirs]))

    @cached_property
    def _rare(self) -> set[str]:
        """The forms that someone vouches for, and of which the transformer may know nothing."""
        if self.network:
            learnt = self.network.has_learnt
            return {
                form for form, rule in self.forms.items() if rule.probability or not learnt(form)
            }
        words = [form for form in self.forms if " " not in form]
        return set(compress(words, subwords_of(words).lengths > 1))

    def speller(self) -> Speller:
        """The network's, if there is one."""
        return self.network_alone.speller() if self.network_alone else super().speller()

    def tag(self, batch: Batch) -> Verdicts:
        """The matches, rejected ones too, and the accepted proposals. None overlap."""
        matches = self.candidates(batch)
        use, senses = self._network_scores(matches)
        words = self.transformer.read(batch, self._within_budget(matches, use))
        candidates = matches if self.closed else self._with_proposals(matches, words)
        use, senses = self._joined(candidates, words, use, senses)
        order = np.argsort(candidates.tokens.firsts, kind="stable")
        kept = order[(order < len(matches)) | (use[order] >= self.threshold)]
        found = self.verdicts(candidates.take(kept), Scores(use[kept], senses[kept].__getitem__))
        classes = np.array(CATEGORIES)[words[found.tokens.firsts, CATEGORY_COLUMNS].argmax(axis=1)]
        return replace(found, categories=np.where(found.categories, found.categories, classes))

    def score(self, candidates: Candidates) -> Scores:
        """The joined probabilities of any spans."""
        words = self.transformer.read(candidates.batch)
        use, senses = self._joined(candidates, words, *self._network_scores(candidates))
        return Scores(use, senses.__getitem__)

    def probabilities(self, candidates: Candidates, scores: Scores) -> Floats:
        """The forms' biases are in the scores already."""
        return scores.use

    def sense_shares(self, candidates: Candidates, likelihoods: Floats) -> Floats:
        """So are their senses."""
        return likelihoods

    def _network_scores(self, candidates: Candidates) -> tuple[Floats, Floats]:
        """The probability of use, and candidates × senses. With no network, the forms' priors."""
        senses = np.zeros((len(candidates), len(self.sense_labels)))
        if not (alone := self.network_alone):
            even = Scores(np.full(len(candidates), 0.5), senses.__getitem__)
            return super().probabilities(candidates, even), senses
        scores = alone.score(candidates)
        columns = list(map(self.sense_labels.index, alone.sense_labels))
        senses[:, columns] = alone.sense_shares(candidates, scores.senses(np.arange(len(senses))))
        senses *= candidates.each(lambda rule: bool(rule.senses))[:, None]
        return alone.probabilities(candidates, scores), senses

    def _within_budget(self, matches: Candidates, use: Floats) -> Bools | None:
        """Whether to read each sentence: those with the most doubt for their length come first."""
        if self.budget >= 1 or not self.network:
            return None
        if self.uncurated:
            matches = self.uncurated.candidates(matches.batch)
            use, _ = self.uncurated._network_scores(matches)
        sentence = np.cumsum(matches.batch.sentence_starts) - 1
        lengths = np.bincount(sentence)
        doubt = np.minimum(use, 1 - use) * matches.each(lambda rule: not rule.marker)
        worth = np.bincount(sentence[matches.tokens.firsts], doubt, len(lengths)) / lengths
        order = np.argsort(-worth, kind="stable")
        affordable = order[np.cumsum(lengths[order]) <= self.budget * len(sentence)]
        return np.isin(np.arange(len(lengths)), affordable)

    def _with_proposals(self, matches: Candidates, words: Floats) -> Candidates:
        """The matches, and after them the other spans that the transformer suggests."""
        batch, known = matches.batch, matches.tokens.tuples()
        spans = sorted(set(proposals(words, batch.sentence_starts)).difference(known))
        new = {
            tokens: form
            for tokens, form in zip(spans, batch.forms(Ragged.of(spans)), strict=True)
            if form and form not in self.barred and self.forms.get(form, FormRule(form)).matched
        }
        forms = [*matches.forms, *new.values()]
        return Candidates.of(batch, Ragged.of([*known, *new]), forms, self.forms)

    def _joined(
        self, candidates: Candidates, words: Floats, use: Floats, senses: Floats
    ) -> tuple[Floats, Floats]:
        """The scores of all candidates, given the network's for the first of them."""
        tokens, joining, unlisted = candidates.tokens, self.joining, len(candidates) - len(use)
        own = span_probabilities(words, candidates.batch.sentence_starts, tokens)
        is_rare = np.array([form in self._rare for form in candidates.rules], bool)
        own = np.maximum(own, joining.least * is_rare[candidates.form_ids])
        joined = joining.joined(own, np.append(use, np.full(unlisted, joining.unlisted)))
        if not self.network:
            joined[len(use) :] = own[len(use) :]
        # The network decides unread sentences and markers, and a curator's 0 or 1 is final.
        is_final = candidates.each(lambda rule: rule.marker or rule.probability in (0, 1), bool)
        is_final = (is_final | np.isnan(own))[: len(use)]
        joined[: len(use)][is_final] = use[is_final]

        shares = np.pad(senses, [(0, unlisted), (0, 0)]) * (1 - joining.sense_share) + 1e-9
        read = np.nan_to_num(span_senses(words, tokens))
        shares[:, : read.shape[1]] += joining.sense_share * read
        is_bound = candidates.each(lambda rule: bool(rule.allowed), bool)  # by a curated entry
        shares[is_bound] *= candidates.take(is_bound).sense_priors(self.sense_labels, floor=0) > 0
        return joined, shares / shares.sum(axis=1, keepdims=True)

    def to_files(self) -> tuple[dict[str, Any], Files]:
        """Its description as JSON data, and the weights that are its own."""
        size, weights = self.transformer.size, self.transformer.weights
        files = {NETWORK: self.network.to_bytes()} if self.network else {}
        if weights:
            files[WEIGHTS[size]] = weights
        parts = {"size": size, "senses": self.transformer.senses, "files": sorted(files)}
        return self.description() | parts | {"joining": self.joining._asdict()}, files

    @classmethod
    def from_files(cls, description: Mapping[str, Any], files: Files) -> Self:
        """The tagger that `to_files` gave."""
        own, size = {name: files[name] for name in description["files"]}, description["size"]
        return cls(
            network=Network.from_bytes(own[NETWORK]) if NETWORK in own else None,
            transformer=Transformer(size, tuple(description["senses"]), own.get(WEIGHTS[size])),
            joining=Joining(**description["joining"]),
            **cls.shared_fields(description),
        )
