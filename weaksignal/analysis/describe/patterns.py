"""Turn themes into the pattern and assignment records that people read."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from weaksignal.analysis.actors.standings import ActorFinder
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe import evidence, terms
from weaksignal.analysis.describe.bearings import BearingFinder
from weaksignal.analysis.describe.places import places_in
from weaksignal.analysis.describe.profiles import Placement, Profiler
from weaksignal.analysis.describe.wording import usual_spelling
from weaksignal.analysis.emergence.keywords import keyword_map
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers
from weaksignal.model.documents import Document
from weaksignal.model.records import Assignment, Keyword, Pattern

# What an earlier document's sentence counts for as evidence of a signal that is rising now.
_EARLIER_EVIDENCE = 0.3
# Enough documents to see how a term or a phrase is written.
_SPELLING_DOCUMENTS = 20


class Describer:
    def __init__(
        self, analysed: Analysed, signals: Signals, outlook: Outlook | None, related_cut: float
    ) -> None:
        corpus, selection, themes = analysed.corpus, analysed.selection, signals.themes.values()
        self._corpus, self._selection, self._index = corpus, selection, analysed.phrases
        self._analysed, self._signals, self._outlook = analysed, signals, outlook
        self._bearing = BearingFinder(analysed, signals.themes, signals.found.values(), related_cut)
        self._joining = terms.joining_words(corpus.words)
        self._references, self._non_subjects = analysed.references, analysed.non_subjects
        placement, about = Placement.of(analysed, signals.found.values()), self._references
        self.notes = placement.notes
        self._languages = Profiler.of_single((each.language for each in about), placement)
        self._sources = Profiler.of_single((each.source or each.site for each in about), placement)
        self._countries = Profiler.of_single((each.country for each in about), placement)
        self._institutions = Profiler([each.institutions for each in about], placement)
        self._actors = ActorFinder(analysed, outlook)
        self._best = [
            evidence.best_sentences(
                corpus, analysed.quotable(t), selection.rows[t.members], t.terms, t.weights
            )
            for t in themes
        ]
        self._divided = set(selection.rows[analysed.passages.sizes > 1].tolist())
        self._quoted: dict[int, list[int]] = defaultdict(list)
        for sentences in [*(best for best, _ in self._best), *self._bearing.choices.values()]:
            rows = corpus.sentences.document[sentences]
            for row, sentence in zip(rows.tolist(), sentences.tolist(), strict=True):
                self._quoted[row].append(sentence)

    @property
    def quoted_ids(self) -> list[str]:
        """The documents whose text `describe` needs."""
        return self._corpus.ids(self._quoted)

    def describe(self, quoted: Iterable[Document]) -> tuple[list[Pattern], list[Assignment]]:
        (texts, places), themes = self._texts(quoted), self._signals.themes
        by_key: dict[int | None, str] = {t.key: s for s, t in self._signals.found.items()}
        bearings = self._bearing.bearings(texts, places)
        patterns, assignments = [], []
        for (signal, theme), (sentences, scores) in zip(themes.items(), self._best, strict=True):
            rows = [
                Assignment(
                    signal=signal,
                    document=self._references[member],
                    impact=round(impact, 4),
                    evidence=texts[sentence],
                    place=places[sentence],
                    marks={},
                    reprints=self._selection.reprints.get(self._references[member].id, []),
                )
                for member, impact, sentence in zip(
                    theme.members.tolist(), theme.impacts.tolist(), sentences.tolist(), strict=True
                )
            ]
            scores = scores * theme.impacts
            if (theme.promise or theme.is_watched) and self._outlook:
                scores *= np.where(
                    self._outlook.test.comparison.is_now[theme.members], 1, _EARLIER_EVIDENCE
                )
            shown = evidence.varied(self._corpus, sentences, scores, [row.document for row in rows])
            for place in shown:
                marks = evidence.marks(self._corpus, sentences[place], set(theme.terms.tolist()))
                rows[place] = rows[place].model_copy(update={"marks": marks})
            pattern = self._pattern(signal, theme, sentences, rows, shown, by_key.get(theme.parent))
            patterns.append(pattern.model_copy(update={"bearings": bearings[signal]}))
            assignments += rows
        return patterns, assignments

    def keywords(self) -> list[Keyword]:
        def spell(term: int, rows: Integers) -> str:
            documents, terms = self._selection.rows[rows[:_SPELLING_DOCUMENTS]], np.array([term])
            sentences, _ = evidence.best_sentences(
                self._corpus, self._selection.sentences, documents, terms, np.ones(1)
            )
            return [*self._sample(sentences).phrases(terms), self._corpus.words.terms[term]][0]

        return keyword_map(self._selection.counts, self._outlook, spell) if self._outlook else []

    def _sample(self, sentences: Integers) -> terms.Sample:
        return terms.Sample(self._corpus, sentences, self._joining)

    def _defining_phrases(self, theme: Theme) -> list[str]:
        """As its documents write them, the commonest first."""
        if not theme.phrases:
            return []
        text, phrases = self._index.text(theme.members), map(self._index.phrase, theme.phrases)
        uses = [
            text.written(text.places(phrase), len(phrase), self._corpus.words)
            for phrase in phrases
            if phrase
        ]
        return [
            *dict.fromkeys(
                map(usual_spelling, sorted(filter(None, uses), key=Counter.total, reverse=True))
            )
        ]

    def _texts(self, quoted: Iterable[Document]) -> tuple[dict[int, str], dict[int, str | None]]:
        """The quoted sentences, and their places in their documents."""
        texts: dict[int, str] = {}
        places: dict[int, str | None] = {}
        documents = evidence.unchanged(self._corpus, self._quoted, quoted)
        for (row, sentences), document in zip(self._quoted.items(), documents, strict=True):
            written, first = document.sentences, int(self._corpus.sentences.starts[row])
            texts |= {sentence: written[sentence - first] for sentence in sentences}
            numbers = [sentence - first for sentence in sentences]
            found = places_in(document, numbers, is_divided=row in self._divided)
            places.update(zip(sentences, found, strict=True))
        return texts, places

    def _pattern(
        self,
        signal: str,
        theme: Theme,
        sentences: Integers,
        assignments: list[Assignment],
        shown: list[int],
        parent: str | None,
    ) -> Pattern:
        defining = self._defining_phrases(theme)
        leading = theme.terms[~np.isin(theme.terms, list(self._non_subjects.others))]
        listed = [*defining[:1], *self._sample(sentences).phrases(leading)]
        statements = [place + 1 for place in self._bearing.statements[signal]]
        return Pattern(
            id=signal,
            signal_class=theme.signal_class,
            name=self._signals.names[signal],
            share=round(len(assignments) / len(self._references), 4),
            share_now=theme.share_now and round(theme.share_now, 4),
            reason=theme.reason,
            terms=list({term.lower(): term for term in listed}.values())[: terms.PHRASES],
            phrases=defining,
            watched=self._signals.definitions[signal].active_watch,
            found_as=self._signals.found_as(theme, len(self._references)),
            **(dict(theme.trend) if theme.trend else {}),
            confidence=theme.confidence and round(theme.confidence, 4),
            parent=parent,
            objection=theme.objection,
            related=bool(statements) if len(theme.relatedness) else None,
            relatedness=[round(value, 3) for value in theme.relatedness.tolist()],
            statements=statements,
            documents=[assignment.document.id for assignment in assignments],
            reprints=[reprint for assignment in assignments for reprint in assignment.reprints],
            evidence=[assignments[place] for place in shown],
            languages=self._languages(theme),
            countries=self._countries(theme),
            sources=self._sources(theme),
            organisations=[s for s in self._institutions(theme) if s.documents],
            actors=self._actors(signal, self._signals.names[signal], theme.members, sentences),
            passages=self._analysed.passages_around(theme.members, sentences),
        )
