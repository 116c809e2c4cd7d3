"""The text of a new study file, and the queries that it proposes."""

import json
from importlib.resources import files
from itertools import groupby
from string import Template

from weaksignal.indexer.text.analyzers import Analyzer, tokens_of
from weaksignal.indexer.text.languages import Detector
from weaksignal.indexer.text.sentences import sentences_of
from weaksignal.indexer.web.syntax import OPERATORS
from weaksignal.settings import Study

# All of a query's words must occur in a title or abstract, so a longer one finds next to nothing.
_QUERY_WORDS, _PHRASE_WORDS = 5, 3
# OpenAlex answers so many in a day without a key.
_QUERIES = 5
# Every forecast has these, so they say nothing of its subject.
_FORECASTING = (
    "future increase decrease rise fall grow new change different expect likely soon enter"
)


def study_file_for(study: Study) -> str:
    hypothesis = study.hypothesis or ""
    ((language, queries),) = proposed_queries(hypothesis).items()
    template = Template(files("weaksignal").joinpath("study.toml").read_text("utf-8"))
    return template.substitute(
        hypothesis=_toml(hypothesis),
        queries=f"{language} = {_toml(queries, indent=4)}",
        services=_toml(study.search.services),
    )


def proposed_queries(hypothesis: str) -> dict[str, list[str]]:
    """Under the hypothesis's language."""
    language = Detector("en").of_hypothesis(hypothesis)
    return {language: propose_queries(hypothesis, language)}


def propose_queries(hypothesis: str, language: str) -> list[str]:
    """The statements' phrases, each joined with the hypothesis's leading phrase.

    Every statement gets a query, however many there are. Its further phrases get what is left.
    """
    analyzer = Analyzer(language)
    vague = {None, *analyzer.stems(_FORECASTING.split())}
    phrases: list[tuple[bool, list[str]]] = []
    for statement in sentences_of(hypothesis, language):
        words = [word.lower() if word in OPERATORS else word for word, _ in tokens_of(statement)]
        pairs = zip(words, analyzer.stems(words), strict=True)
        runs = groupby(pairs, key=lambda pair: pair[1] not in vague)
        found = [[word for word, _ in run] for is_phrase, run in runs if is_phrase]
        kept = [phrase for phrase in found if len(phrase) > 1] or [[p[0] for p in found]]
        phrases += [(place == 0, p[:_PHRASE_WORDS]) for place, p in enumerate(kept) if p]
    spare = _QUERIES - sum(is_first for is_first, _ in phrases)
    queries = []
    for is_first, phrase in phrases:
        spare -= not is_first
        if is_first or spare >= 0:
            queries.append(" ".join(list(dict.fromkeys([*phrase, *phrases[0][1]]))[:_QUERY_WORDS]))
    return list(dict.fromkeys(queries))


def _toml(value: object, indent: int | None = None) -> str:
    """JSON's strings and lists are TOML too."""
    return json.dumps(value, ensure_ascii=False, indent=indent)
