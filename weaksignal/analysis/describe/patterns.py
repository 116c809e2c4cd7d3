"""Turn themes into the pattern and assignment records that people read."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from weaksignal.analysis.actors.directory import Directory
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe import evidence, terms
from weaksignal.analysis.describe.assignments import Assigner
from weaksignal.analysis.describe.bearings import BearingFinder
from weaksignal.analysis.describe.figures import Figures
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
        self._corpus, self._selection = analysed.corpus, analysed.selection
        self._analysed, self._signals, self._outlook = analysed, signals, outlook
        self._index, self._non_subjects = analysed.phrases, analysed.non_subjects
        self._bearing = BearingFinder(analysed, signals.themes, signals.found.values(), related_cut)
        self._joining = terms.joining_words(analysed.corpus.words)
        self.assigner = Assigner(analysed, signals.themes, self._bearing.choices.values())
        self.notes: list[str] = []  # of `describe`

    @property
    def quoted_ids(self) -> list[str]:
        """The documents whose text is needed."""
        return self.assigner.quoted_ids

    def describe(self, quoted: Iterable[Document]) -> tuple[list[Pattern], list[Assignment]]:
        analysed, (portraits, assignments) = self._analysed, self.portraits(quoted)
        words, directory = analysed.corpus.words, Directory(analysed)
        translated = sorted({words.languages[word] for word in words.meanings})
        figures = Figures(analysed, self._signals, self._outlook, directory, translated)
        self.notes = figures.notes
        patterns = [
            figures.added_to(portrait, theme, directory.roles_at(self.assigner.best[signal][0]))
            for portrait, (signal, theme) in zip(
                portraits, self._signals.themes.items(), strict=True
            )
        ]
        return patterns, assignments

    def portraits(self, quoted: Iterable[Document]) -> tuple[list[Pattern], list[Assignment]]:
        """The patterns with what the texts say of them, but without their figures."""
        assigner = self.assigner
        assigner.read(quoted)
        by_key: dict[int | None, str] = {t.key: s for s, t in self._signals.found.items()}
        bearings = self._bearing.bearings(assigner.texts, assigner.places)
        patterns, assignments = [], []
        for signal, theme in self._signals.themes.items():
            rows, (sentences, scores) = assigner.assignments(signal), assigner.best[signal]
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

    def keywords(self, outlook: Outlook) -> list[Keyword]:
        def spell(term: int, rows: Integers) -> str:
            documents, terms = self._selection.rows[rows[:_SPELLING_DOCUMENTS]], np.array([term])
            sentences, _ = evidence.best_sentences(
                self._corpus, self._selection.sentences, documents, terms, np.ones(1)
            )
            return [*self._sample(sentences).phrases(terms), self._corpus.words.terms[term]][0]

        return keyword_map(self._selection.counts, outlook, spell)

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
            share=0,
            terms=list({term.lower(): term for term in listed}.values())[: terms.PHRASES],
            phrases=defining,
            watched=self._signals.definitions[signal].active_watch,
            confidence=theme.confidence and round(theme.confidence, 4),
            parent=parent,
            related=bool(statements) if len(theme.relatedness) else None,
            relatedness=[round(value, 3) for value in theme.relatedness.tolist()],
            statements=statements,
            documents=[],
            reprints=[reprint for assignment in assignments for reprint in assignment.reprints],
            evidence=[assignments[place] for place in shown],
            languages=[],
            countries=[],
            sources=[],
            passages=self._analysed.passages_around(theme.members, sentences),
        )
