"""Name each signal with one noun phrase that its own documents use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weaksignal import limits
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import f1, membership
from weaksignal.analysis.describe.wording import wording_of
from weaksignal.analysis.prepare.acronyms import Acronym
from weaksignal.analysis.prepare.running_text import Phrase, RunningText
from weaksignal.analysis.themes import Theme
from weaksignal.batches import in_parallel
from weaksignal.model.corpus import Floats

# Enough of a theme's most typical documents to see how they write.
_SAMPLE_DOCUMENTS = 60
# A name holds one of so many leading terms, and stands in this part of those documents.
_LEADING_TERMS, _LEAST_SPREAD = 12, 0.08
# So many of the phrases that fit best are looked at in the text.
_EXAMINED = 10
# A single word is seldom clear, so the fit of a longer phrase is multiplied by this.
_CLARITY = 1.6
# And by this, if it has a word of the phrase whose rise was found.
_OWN_WORDS = 1.4
# The weight of its most telling term counts too, to this power.
_WEIGHT_POWER = 1
# A single word is joined by a second phrase, if that is at least this part as good.
_GOOD_SECOND = 0.36


@dataclass(frozen=True)
class _Option:
    score: float
    phrase: Phrase
    text: str
    acronym: str | None

    @property
    def name(self) -> str:
        return _capitalised(self.text) + (f" ({self.acronym})" if self.acronym else "")


def names(
    analysed: Analysed, themes: Mapping[str, Theme], given: Mapping[str, str]
) -> dict[str, str]:
    """By id. Those `given` stay, and no two are alike. The better fit chooses first."""
    chosen = {signal: name for signal, name in given.items() if signal in themes and name}
    unnamed = {signal: theme for signal, theme in themes.items() if signal not in chosen}
    offered = dict(zip(unnamed, _options(analysed, list(unnamed.values())), strict=True))
    taken, words = set(map(_key, chosen.values())), analysed.corpus.words
    for signal in sorted(
        unnamed, key=lambda signal: -max((o.score for o in offered[signal]), default=0)
    ):
        # A theme without documents has only its stems.
        stems = [
            words.labels.get(term, words.terms[term]) for term in themes[signal].terms.tolist()
        ]
        wanted = [*_names_from(offered[signal]), *map(_capitalised, stems)]
        chosen[signal] = next((name for name in wanted if _key(name) not in taken), signal)
        taken.add(_key(chosen[signal]))
    return chosen


def _names_from(options: Sequence[_Option]) -> list[str]:
    """The best first."""

    def name(option: _Option) -> str:
        if len(option.phrase) > 1:
            return option.name
        seconds = (
            other
            for other in options
            if other.score >= _GOOD_SECOND * option.score
            and option.text[:4].lower() not in other.text.lower()
            and other.acronym != option.text
        )
        second = next(seconds, None)
        return f"{option.name} & {second.text}" if second else option.name

    return [name(option) for option in options]


def _options(analysed: Analysed, themes: Sequence[Theme]) -> list[list[_Option]]:
    if not themes:
        return []
    index = analysed.phrases
    # Somebody abbreviates almost anything, so an acronym must be one of the theme's terms.
    long_forms = [index.long_forms_of(theme.terms) for theme in themes]

    def read(place: int) -> tuple[RunningText, list[Phrase]]:
        text = index.text(themes[place].members[:_SAMPLE_DOCUMENTS])
        return text, _phrases(analysed, themes[place], text, long_forms[place])

    texts, offered = zip(*in_parallel(read, range(len(themes))), strict=True)
    row = {phrase: number for number, phrase in enumerate(sorted(set().union(*offered)))}
    holders = index.mentions(list(row)).members
    all_members = membership([theme.members for theme in themes], len(analysed))
    all_fits, options = f1(all_members, holders), []
    for number, (theme, text, phrases) in enumerate(zip(themes, texts, offered, strict=True)):
        fits = all_fits[number, [row[phrase] for phrase in phrases]]
        lead = index.phrase(theme.phrases[0]) if theme.phrases else None
        for place, phrase in enumerate(phrases):
            # "Superconducting charge qubits" are "superconducting qubits" too.
            if phrase[:-1] == lead and lead in row and phrase[-1:] in row:
                both = holders[[row[lead]]] * holders[[row[phrase[-1:]]]]
                fits[place] = f1(all_members[[number]], both)[0, 0]
        options.append(_worded(analysed, theme, text, phrases, fits, long_forms[number]))
    return options


def _phrases(
    analysed: Analysed, theme: Theme, text: RunningText, acronyms: Mapping[Phrase, Acronym]
) -> list[Phrase]:
    leading, sampled = theme.terms[:_LEADING_TERMS], min(len(theme.members), _SAMPLE_DOCUMENTS)
    fewest = max(round(_LEAST_SPREAD * sampled), min(limits.PATTERN_DOCUMENTS, sampled))
    long_forms = [phrase for phrase, acronym in acronyms.items() if acronym.term in leading]
    phrases = [*text.frequent(fewest, holding=leading), *long_forms]
    return list(filter(analysed.non_subjects.all.isdisjoint, dict.fromkeys(phrases)))


def _worded(
    analysed: Analysed,
    theme: Theme,
    text: RunningText,
    phrases: Sequence[Phrase],
    fits: Floats,
    acronyms: Mapping[Phrase, Acronym],
) -> list[_Option]:
    """The best first."""
    scores = fits * [_CLARITY if len(phrase) > 1 else 1 for phrase in phrases]
    # A name is made of the words that weigh most in the theme.
    weights = dict(zip(theme.terms.tolist(), theme.weights.tolist(), strict=True))
    scores *= [
        max(weights.get(token, 0) for token in phrase) ** _WEIGHT_POWER for phrase in phrases
    ]
    if theme.phrases and (first := analysed.phrases.phrase(theme.phrases[0])):
        scores *= [1 if set(first).isdisjoint(phrase) else _OWN_WORDS for phrase in phrases]
    options: list[_Option] = []
    for place in np.argsort(-scores, kind="stable").tolist():
        if len(options) >= _EXAMINED and scores[place] <= options[0].score:
            break
        wording = wording_of(phrases[place], text, analysed.corpus.words)
        if wording and analysed.non_subjects.all.isdisjoint(wording.phrase):
            acronym = acronyms.get(wording.phrase)
            short = acronym.spelling if acronym else None
            score = (
                scores[place] * wording.nouniness * 2 * wording.coverage / (1 + wording.coverage)
            )
            options.append(_Option(score, wording.phrase, wording.text, short))
            options.sort(key=lambda option: -option.score)
    return options


def _capitalised(name: str) -> str:
    """But not a word with capitals of its own, such as mRNA."""
    return name[:1].upper() + name[1:] if name.split(" ")[0].split("-")[0].islower() else name


def _key(name: str) -> frozenset[str]:
    parts = name.split(" (")[0].lower().replace("-", " ").split(" & ")
    return frozenset(part.removesuffix("s") for part in parts)
