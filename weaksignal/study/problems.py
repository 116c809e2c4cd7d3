"""The problems that a study keeps, each with its ideas, and the signals that those are about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import IDEAS
from weaksignal.indexer.text.analyzers import words_of
from weaksignal.model.ideas import Idea, Mined
from weaksignal.model.records import Pattern, Run
from weaksignal.study.terms import stems_by_word

_SHOWN_ON_A_SIGNAL = 3
# An idea is about a signal if it has one of so many leading terms, or so many of all its terms.
_LEADING_TERMS, _ANY_TERMS = 3, 2


def analyses_with_problems(store: Store) -> set[str]:
    return {key.partition("/")[0] for key in store.read_state(IDEAS)}


def stored_problems(store: Store, name: str) -> list[Mined]:
    """In the order in which they were first asked."""
    problems = [
        Mined.model_validate(stored | {"number": int(number or 1)})
        for key, stored in store.read_state(IDEAS).items()
        for analysis, _, number in [key.partition("/")]
        if analysis == name
    ]
    return sorted(problems, key=lambda mined: mined.number or 0)


def write_problem(store: Store, name: str, mined: Mined) -> Mined:
    """A problem that was asked before keeps its number, and its ideas are replaced."""
    numbers = {tuple(old.problem.split()): old.number or 0 for old in stored_problems(store, name)}
    number = numbers.get(tuple(mined.problem.split()), max(numbers.values(), default=0) + 1)
    store.write_state(IDEAS, {_key(name, number): mined.model_dump(mode="json")})
    return mined.model_copy(update={"number": number})


def delete_problem(store: Store, name: str, number: int) -> None:
    if not store.read_state(IDEAS, [_key(name, number)]):
        raise SettingsError(f"The study has no problem {number}. See `weaksignal ideas --list`.")
    store.write_state(IDEAS, {_key(name, number): None})


def _key(name: str, number: int) -> str:
    """Format 1 kept a single problem, under the name alone."""
    return name if number == 1 else f"{name}/{number}"


def linked(
    store: Store, problems: Sequence[Mined], run: Run | None, signals: Sequence[Pattern] = ()
) -> list[Mined]:
    """Each idea with its problem's number, and with the signals that it is about: those of the
    run, unless `signals` are given. Its document must belong to one, and it must speak of it."""
    stated = [each for mined in problems for idea in mined.ideas for each in (idea, *idea.others)]
    documents = {idea.document for idea in stated}
    holding = defaultdict(list)
    for signal in signals or (run.patterns if run else ()):
        for document in documents.intersection([*signal.documents, *signal.reprints]):
            holding[document].append(signal)
    texts = {_wording(idea) for idea in stated if idea.document in holding}
    texts |= {term for held in holding.values() for signal in held for term in signal.terms}
    terms = _terms_by_text(store, texts, run.language if run else "en")
    shortlist = run.shortlist if run else []

    def link(idea: Idea, number: int | None) -> Idea:
        about = [
            signal.id
            for signal in holding.get(idea.document, ())
            if _speaks_of(terms[_wording(idea)], [terms[term] for term in signal.terms])
        ]
        others = [link(other, number) for other in idea.others]
        of_all = set(about).union(*(other.signals for other in others))
        emerging = [signal for signal in shortlist if signal in of_all]
        return idea.model_copy(
            update={"problem": number, "signals": about, "emerging": emerging, "others": others}
        )

    return [
        mined.model_copy(update={"ideas": [link(idea, mined.number) for idea in mined.ideas]})
        for mined in problems
    ]


def has_ideas_from(store: Store, name: str, signal: Pattern) -> bool:
    """Whether any stored idea comes from one of its documents."""
    ideas = (idea for mined in stored_problems(store, name) for idea in mined.ideas)
    documents = {each.document for idea in ideas for each in (idea, *idea.others)}
    return not documents.isdisjoint([*signal.documents, *signal.reprints])


def with_ideas(signal: Pattern, problems: Iterable[Mined]) -> Pattern:
    """The best ideas that are about it, each in the words of a source that is."""
    about = [
        stated
        for mined in problems
        for idea in mined.ideas
        if (stated := next((s for s in (idea, *idea.others) if signal.id in s.signals), None))
    ]
    about.sort(key=lambda idea: -idea.score)
    return signal.model_copy(update={"ideas": about[:_SHOWN_ON_A_SIGNAL]})


def _wording(idea: Idea) -> str:
    return " ".join([idea.name, idea.text, *idea.glosses.values()])


def _terms_by_text(store: Store, texts: Iterable[str], language: str) -> dict[str, set[str]]:
    words = {text: words_of(text) for text in texts}
    stems = stems_by_word(store, words.values(), language)
    return {text: {stem for word in words[text] if (stem := stems[word])} for text in words}


def _speaks_of(used: Set[str], signal_terms: Sequence[Set[str]]) -> bool:
    has = [bool(term) and term <= used for term in signal_terms]
    return any(has[:_LEADING_TERMS]) or sum(has) >= _ANY_TERMS
