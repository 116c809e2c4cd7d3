"""Work out the glossary of a study in several languages, and keep it in the store."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b

import numpy as np

from weaksignal.analysis.prepare.vocabulary import Term
from weaksignal.batches import batched
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import GLOSSARIES, TRANSLATIONS, VECTORS
from weaksignal.language import dictionaries, nearest_words
from weaksignal.language.word_encoder import WordEncoder
from weaksignal.model.corpus import Floats, Matrix
from weaksignal.progress import Progress
from weaksignal.settings import Translation

# By language and word: its translation.
Glossary = dict[str, dict[str, str]]
# For a language and some stems: its documents by those terms, as 1 or 0. None gives no document.
Holders = Callable[[str, Sequence[str | None]], Matrix]

# The most terms of each language. Rarer ones cannot shape a theme in a study so large.
MOST_TERMS = 20_000
# With fewer terms in the study, the target language is filled up with its commonest words.
_ENOUGH_TARGETS, _COMMON_WORDS = 2000, 12_000
_KNOWN_PARTS = 20_000
_PIECE = 5000


class Translator:
    def __init__(
        self, store: Store, settings: Translation, target: str, progress: Progress
    ) -> None:
        self._store, self._settings, self._target = store, settings, target
        self._progress = progress
        is_service = settings.translator in ("deepl", "libretranslate")
        self._encoder = None if is_service else WordEncoder(settings.model)
        self.name = self._encoder.name if self._encoder else settings.translator

    def glossary(
        self,
        terms: Mapping[str, Sequence[Term]],
        sizes: Mapping[str, int],
        wanted: Sequence[str],
        holders: Holders,
        *,
        keep: bool = True,
    ) -> Glossary:
        """`sizes` are each language's documents. `wanted` words must be possible translations."""
        terms = {language: ranked[:MOST_TERMS] for language, ranked in terms.items()}
        target_words = {term.word.lower() for term in terms.get(self._target, ())}
        # A long text in the target language has the hypothesis's words anyway.
        more = sorted({word.lower() for word in wanted} - target_words)
        state = repr((self.name, terms, sorted(sizes.items()), more)).encode()
        key = blake2b(state, digest_size=16).hexdigest()
        stored = self._store.read_state(GLOSSARIES, [self._target]).get(self._target, {})
        if stored.get("key") != key:
            rows = self._work_out(terms, sizes, more, holders)
            stored = {"key": key, "languages": rows}
            if keep:
                self._store.write_state(GLOSSARIES, {self._target: stored})
        return {
            language: {word: meaning for word, meaning, _ in rows}
            for language, rows in stored["languages"].items()
        }

    def _work_out(
        self,
        terms: Mapping[str, Sequence[Term]],
        sizes: Mapping[str, int],
        more: list[str],
        holders: Holders,
    ) -> dict[str, list[tuple[str, str, int]]]:
        same = nearest_words.untranslatable(terms)
        stems = {(code, term.word): term.stem for code in terms for term in terms[code]}

        def holders_of_words(language: str, words: Sequence[str]) -> Matrix:
            return holders(language, [stems.get((language, word)) for word in words])

        rows = {}
        for language, foreign in terms.items():
            if language == self._target:
                continue
            words = [term.word for term in foreign if term.word not in same]
            if not self._encoder:
                meanings = self._by_service(words, language)
            elif words:
                targets = self._targets(terms.get(self._target, ()), more)
                scale = sizes.get(self._target, 0) / sizes[language]
                expected = {
                    t.word: (t.documents - 1) * scale for t in foreign if t.word not in same
                }
                meanings = self._by_vectors(
                    self._encoder, expected, language, targets, holders_of_words
                )
            else:
                meanings = {}
            rows[language] = [(t.word, meanings.get(t.word, t.word), t.documents) for t in foreign]
        return rows

    def _targets(self, native: Sequence[Term], more: list[str]) -> dict[str, int]:
        """The possible translations, each with the documents that use it."""
        targets = {term.word: term.documents for term in native}
        if len(native) < _ENOUGH_TARGETS:
            more = more + dictionaries.common_words(self._target, _COMMON_WORDS)
        seen = {None, *(term.stem for term in native)}
        for word, stem in zip(more, self._store.stems(more, self._target), strict=True):
            if stem not in seen:
                targets[word] = 0
                seen.add(stem)
        return targets

    def _by_vectors(
        self,
        encoder: WordEncoder,
        words: Mapping[str, float],
        language: str,
        targets: Mapping[str, int],
        holders: Callable[[str, Sequence[str]], Matrix],
    ) -> dict[str, str]:
        """`words` come with the number of target documents that should hold their translation."""
        common = set(dictionaries.common_words(language, _KNOWN_PARTS))
        parts: dict[str, list[str]] = {}
        if language in nearest_words.COMPOUNDING:
            known = {*common, *map(str.lower, words)}
            # A common compound is more than its parts: Sauerstoff is not sour stuff.
            rare = (word for word in words if word.casefold() not in common)
            parts = {word: nearest_words.compound_parts(word, known) for word in rare}
        spelled = {word.lower(): word for word in reversed(list(words))}
        parts = {
            word: [spelled.get(p, p.capitalize()) for p in pieces]
            for word, pieces in parts.items()
            if pieces
        }
        every = list(
            dict.fromkeys([*words, *(part for pieces in parts.values() for part in pieces)])
        )
        choices = list(targets)
        expected = np.array([words.get(word, 0) for word in every])
        best, cosines = nearest_words.nearest(
            nearest_words.Side(
                every, self._vectors(encoder, every), expected, holders(language, every)
            ),
            nearest_words.Side(
                choices,
                self._vectors(encoder, choices),
                np.array([*targets.values()]),
                holders(self._target, choices),
            ),
        )
        meaning = {word: choices[place] for word, place in zip(every, best.tolist(), strict=True)}
        fit = dict(zip(every, cosines.tolist(), strict=True))
        # A compound is split only if its parts translate better.
        return {
            word: " ".join(meaning[part] for part in parts[word])
            if word in parts and np.mean([fit[part] for part in parts[word]]) > fit[word]
            else (
                meaning[word]
                if fit[word] > nearest_words.LEAST_COSINE or word.casefold() in common
                else word
            )
            for word in words
        }

    def _vectors(self, encoder: WordEncoder, words: Sequence[str]) -> Floats:
        """Kept as one byte a dimension, since only their directions matter."""
        keys = [f"{encoder.name}/{word}" for word in words]
        stored = self._store.read_state(VECTORS, keys)
        missing = [word for word, key in zip(words, keys, strict=True) if key not in stored]
        for number, piece in enumerate(batched(missing, _PIECE)):
            self._progress("Translating", number * _PIECE, len(missing))
            vectors = encoder.embed(piece)
            scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
            rows = zip(piece, np.round(vectors * scale).astype(np.int8), strict=True)
            new = {
                f"{encoder.name}/{word}": b64encode(row.tobytes()).decode() for word, row in rows
            }
            self._store.write_state(VECTORS, new)
            stored |= new
        packed = b"".join(b64decode(stored[key]) for key in keys)
        return np.frombuffer(packed, np.int8).reshape(len(keys), -1).astype(np.float32)

    def _by_service(self, words: list[str], language: str) -> dict[str, str]:
        from weaksignal.language import services

        prefix = f"{self.name}/{language}/{self._target}/"
        stored = self._store.read_state(TRANSLATIONS, [prefix + word for word in words])
        missing = [word for word in words if prefix + word not in stored]
        for number, piece in enumerate(batched(missing, services.WORDS_A_REQUEST)):
            self._progress("Translating", number * services.WORDS_A_REQUEST, len(missing))
            meanings = services.translate(piece, language, self._target, self._settings)
            new = {prefix + word: meaning for word, meaning in zip(piece, meanings, strict=True)}
            self._store.write_state(TRANSLATIONS, new)
            stored |= new
        return {word: stored[prefix + word] for word in words}
