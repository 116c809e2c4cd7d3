"""Each document of a signal, with the sentence that shows best why it belongs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe import evidence
from weaksignal.analysis.describe.places import places_in
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers
from weaksignal.model.documents import Document
from weaksignal.model.records import Assignment


class Assigner:
    """It chooses the sentences by their terms, and must then `read` their documents."""

    def __init__(
        self, analysed: Analysed, themes: Mapping[str, Theme], others: Iterable[Integers] = ()
    ) -> None:
        """`others` are more sentences whose text is wanted."""
        corpus, rows = analysed.corpus, analysed.selection.rows
        self._analysed, self.themes = analysed, themes
        # By signal: each member's sentence, and its score.
        self.best = {
            signal: evidence.best_sentences(
                corpus, analysed.quotable(theme), rows[theme.members], theme.terms, theme.weights
            )
            for signal, theme in themes.items()
        }
        self.texts: dict[int, str] = {}
        self.places: dict[int, str | None] = {}
        self._quoted: dict[int, list[int]] = defaultdict(list)
        for sentences in [*(best for best, _ in self.best.values()), *others]:
            owners = corpus.sentences.document[sentences]
            for row, sentence in zip(owners.tolist(), sentences.tolist(), strict=True):
                self._quoted[row].append(sentence)

    @property
    def quoted_ids(self) -> list[str]:
        return self._analysed.corpus.ids(self._quoted)

    def read(self, quoted: Iterable[Document]) -> None:
        analysed, starts = self._analysed, self._analysed.corpus.sentences.starts.tolist()
        divided = set(analysed.selection.rows[analysed.passages.sizes > 1].tolist())
        documents = evidence.unchanged(analysed.corpus, self._quoted, quoted)
        for (row, sentences), document in zip(self._quoted.items(), documents, strict=True):
            written, numbers = document.sentences, [each - starts[row] for each in sentences]
            found = places_in(document, numbers, is_divided=row in divided)
            for sentence, number, place in zip(sentences, numbers, found, strict=True):
                self.texts[sentence], self.places[sentence] = written[number], place

    def assignments(self, signal: str) -> list[Assignment]:
        theme, (sentences, _) = self.themes[signal], self.best[signal]
        references, reprints = self._analysed.references, self._analysed.selection.reprints
        return [
            Assignment(
                signal=signal,
                document=references[member],
                impact=round(impact, 4),
                evidence=self.texts[sentence],
                place=self.places[sentence],
                marks={},
                reprints=reprints.get(references[member].id, []),
            )
            for member, impact, sentence in zip(
                theme.members.tolist(), theme.impacts.tolist(), sentences.tolist(), strict=True
            )
        ]
