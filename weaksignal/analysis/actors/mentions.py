"""Decide which capitalised runs name an organisation. In doubt, a run does not."""

import re
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from weaksignal.analysis.actors import cues
from weaksignal.analysis.actors.capitalised import find_runs
from weaksignal.analysis.actors.spellings import KEY_PARTS, key_of, keys_of_lines
from weaksignal.analysis.actors.traits import Is, Traits, has
from weaksignal.analysis.actors.well_known import well_known
from weaksignal.analysis.analysed import Analysed
from weaksignal.model.corpus import SENTENCE_END, Floats, Integers, Mask

# "Example" stands for "Example Corp" if this part of its uses show that it is an organisation. A
# person or a place that shares its name with one is far more often written alone.
_SHOWN_PART = 0.25
# A name that follows "in" so often is a place.
_PLACE_PART = 0.15
# A longer run is a list or a heading.
_LONGEST_NAME = 9
# Fewer letters stand for too much.
_SHORTEST_ACRONYM = 3
_NO_NAMES = frozenset(map(key_of, cues.LOOKALIKES)) | cues.KINDS
_SIGN_AFTER_INITIALS = re.compile(r"(\.\w)  ")


class Mentions:
    """`sentences` and `wordings` have one value for each mention, and `keys` for each wording."""

    def __init__(self, analysed: Analysed, is_news: Mask, stated: Collection[str]) -> None:
        """`stated` holds the keys of the organisations that the records list."""
        corpus, selection = analysed.corpus, analysed.selection
        self._words, self._traits = (
            corpus.words,
            Traits(corpus.words, analysed.non_subjects.calendar),
        )
        self._runs = find_runs(corpus, selection.rows, selection.sentences, self._traits, is_news)
        self.keys = self._keys()
        numbers = {key: number for number, key in enumerate(self.keys)}
        self._key_of_run = np.array([*map(numbers.get, self.keys)], int)[self._runs.wording]
        wordings = self._runs.wordings
        self._first = self._traits.bits[wordings.words[wordings.starts]]
        is_formal = self._is_formal()
        meant = self._with_acronyms_written_out(is_formal)[self._runs.wording]
        chosen = is_formal | self._is_bare(
            is_formal, stated, is_defined=meant != self._runs.wording
        )
        self.sentences, self.wordings = self._runs.sentence[chosen], meant[chosen]

    def written(self, wording: int) -> str:
        # A sign has no spelling, so it leaves two spaces.
        written = self._words.spelled(self._runs.wordings[wording])
        return _SIGN_AFTER_INITIALS.sub(r"\1. ", written).replace("  ", " ").replace(" s ", "'s ")

    def _keys(self) -> list[str]:
        wordings, plain = self._runs.wordings, self._traits.plain
        parts = np.array([*map(KEY_PARTS.get, plain, plain)], object)
        parts[SENTENCE_END] = "\n"
        lines = np.insert(wordings.words, wordings.starts + wordings.sizes, SENTENCE_END)
        return keys_of_lines(" ".join(parts[lines].tolist()))[:-1]

    def _is_formal(self) -> Mask:
        """By run: whether it is a full name, which has a legal form or says what it is."""
        runs, wordings = self._runs, self._runs.wordings
        bits = self._traits.bits[wordings.words]
        leading = np.where(has(bits, Is.KIND) & has(np.roll(bits, -1), Is.PREPOSITION), bits, 0)
        last = bits[wordings.starts + wordings.sizes - 1]
        # The traits of the word that tells.
        form = np.select(
            [has(last, Is.LEGAL_FORM | Is.KIND), has(self._first, Is.OPENING)],
            [last, self._first],
            np.bitwise_or.reduceat(leading, wordings.starts),
        )
        form[(wordings.sizes == 1) | (wordings.sizes > _LONGEST_NAME)] = 0
        form[has(self._first, Is.LEGAL_FORM) | self._among(_NO_NAMES)] = 0
        form = form[runs.wording]
        is_formal = ~runs.is_in_title & (has(form, Is.SURE) | ((form != 0) & runs.is_in_report))
        # Of "Doe & Roe Ltd" and "Example (Canada) Ltd", only the end is one run.
        is_fragment = has(form, Is.LEGAL_FORM) & (self._part(is_formal & ~runs.follows_name) == 0)
        return np.asarray(is_formal & ~is_fragment)

    def _is_bare(self, is_formal: Mask, stated: Collection[str], is_defined: Mask) -> Mask:
        """By run: whether it is the short name of what is known to be an organisation."""
        runs, first = self._runs, self._first[self._runs.wording]
        is_single = runs.wordings.sizes[runs.wording] == 1
        is_word = is_single & has(first, Is.ORDINARY | Is.KIND | Is.LEGAL_FORM)
        is_acronym = is_single & has(first, Is.CAPITALS)
        is_cued = has(runs.before, Is.BEFORE_COMPANY) | has(runs.after, Is.AFTER_COMPANY)
        is_cued &= runs.is_in_report & ~is_word & ~runs.is_in_title
        is_shown = self._part(is_formal | is_cued) >= _SHOWN_PART
        is_shown &= self._part(has(runs.before, Is.BEFORE_PLACE)) < _PLACE_PART
        is_known, takes_the = self._well_known()
        is_listed = (is_known | self._among(stated))[runs.wording] | is_defined
        # "The Amazon" is no company, and "Apple" is none for starting a sentence about apples.
        is_other = is_single & (has(runs.before, Is.THE) != takes_the[runs.wording])
        is_other |= is_word & (has(runs.before, Is.END | Is.SIGN) | ~is_listed)
        is_other = (is_other & ~is_acronym) | has(runs.before, Is.BEFORE_CHANNEL | Is.TITLE)
        # In a paper, a company's bare name is most often a source of data, and "GMs" is a plural.
        acts = runs.is_in_report | (has(runs.after, Is.POSSESSIVE) & ~is_acronym)
        return np.asarray((is_listed | is_shown) & ~is_other & acts)

    def _among(self, keys: Collection[str]) -> Mask:
        """By wording."""
        return np.fromiter(map(keys.__contains__, self.keys), bool, len(self.keys))

    def _part(self, holds: Mask) -> Floats:
        """By run: for what part of the runs with its key this holds."""
        keys = self._key_of_run
        return np.asarray(np.bincount(keys, holds)[keys] / np.bincount(keys)[keys])

    def _well_known(self) -> tuple[Mask, Mask]:
        """By wording: whether it is, and whether it follows "the"."""
        is_known, takes_the = self._among(well_known()), np.zeros(len(self.keys), bool)
        for number in np.flatnonzero(is_known).tolist():
            written, first = well_known()[self.keys[number]][0], self._first[number]
            takes_the[number] = written.startswith("the ")
            if (
                written.isupper() and not first & Is.CAPITALS
            ):  # "Nasa" is NASA, but "Sap" is not SAP
                is_known[number] = len(written) > _SHORTEST_ACRONYM and not first & Is.ORDINARY
        return is_known, takes_the

    def _with_acronyms_written_out(self, is_formal: Mask) -> Integers:
        """By wording: itself, or the one full name that the texts give for it."""
        runs, plain, meanings = self._runs, self._traits.plain, defaultdict(list)
        defining = np.flatnonzero(runs.acronym)
        defining = defining[runs.wordings.sizes[runs.wording[defining]] >= _SHORTEST_ACRONYM]
        pairs = zip(runs.acronym[defining].tolist(), runs.wording[defining].tolist(), strict=True)
        for acronym, wording in sorted(set(pairs)):
            words = runs.wordings[wording]
            initials = "".join(KEY_PARTS.get(plain[word], plain[word])[:1] for word in words)
            if len(plain[acronym]) >= _SHORTEST_ACRONYM and initials.endswith(plain[acronym]):
                meanings[plain[acronym]].append(wording)
        formal = set(runs.wording[defining[is_formal[defining]]].tolist())
        full_names = {
            acronym: wordings[0]
            for acronym, wordings in meanings.items()
            if formal.issuperset(wordings) and len({self.keys[each] for each in wordings}) == 1
        }
        meant = np.arange(len(self.keys))
        is_acronym = has(self._first, Is.CAPITALS) & (runs.wordings.sizes == 1)
        for number in np.flatnonzero(is_acronym & self._among(full_names.keys() - well_known())):
            meant[number] = full_names[self.keys[number]]
        return meant
