"""Precision and recall against the analyst's own labels: the paper's Table 2."""

from collections.abc import Mapping, Sequence

from weaksignal.model.records import Pattern
from weaksignal.model.scores import Score

ALL_LANGUAGES = "all"


def score(
    patterns: Sequence[Pattern], topics: Mapping[str, set[str]], languages: Mapping[str, str]
) -> list[Score]:
    """`languages` has every judged document. A topic named after a signal is scored against it;
    any other, against the pattern that fits it best."""
    found = {p.id: {*p.documents, *p.reprints} for p in patterns}
    named = {name.lower(): p for p in patterns for name in (p.name, p.id)}
    groups = {ALL_LANGUAGES: set(languages)}
    if len(distinct := sorted(set(languages.values()))) > 1:
        groups |= {
            language: {d for d in languages if languages[d] == language} for language in distinct
        }
    scores = []
    for topic, truth in topics.items():
        fits = {
            p.id: len(truth & found[p.id]) / (len(truth) + len(found[p.id] & groups[ALL_LANGUAGES]))
            for p in patterns
        }
        candidates = (p for p in patterns if fits[p.id] and p.signal_class != "noise")
        pattern = named.get(topic.lower()) or max(
            candidates, key=lambda p: fits[p.id], default=None
        )
        assigned = found[pattern.id] if pattern else set()
        for language, judged in groups.items():
            positives, claimed = truth & judged, assigned & judged
            hits = len(positives & claimed)
            scores.append(
                Score(
                    label=topic,
                    signal=pattern.id if pattern else None,
                    signal_class=pattern.signal_class if pattern else None,
                    language=language,
                    documents=len(judged),
                    tp=hits,
                    fp=len(claimed) - hits,
                    fn=len(positives) - hits,
                    precision=hits / len(claimed) if claimed else None,
                    recall=hits / len(positives) if positives else None,
                    baseline=len(positives) / len(judged),
                    unjudged=len(assigned - judged) if language == ALL_LANGUAGES else None,
                )
            )
    return scores
