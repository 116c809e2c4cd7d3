"""Which hypothesis an analysis goes by."""

from collections import Counter
from collections.abc import Mapping

from weaksignal.indexer.stores import Store
from weaksignal.model.records import Label, Run
from weaksignal.settings import Study


def with_current_hypothesis(store: Store, study: Study) -> Study:
    """An analysis keeps the hypothesis of its latest run until it is given another."""
    return with_hypothesis_of(store.latest_run(study.name), study)


def with_hypothesis_of(run: Run | None, study: Study) -> Study:
    if run is None or study.gives_hypothesis:
        return study
    return study.model_copy(update={"hypothesis": run.hypothesis})


def lapsing_verdicts(run: Run, labels: Mapping[str, Label], hypothesis: str) -> Counter[str]:
    """How many verdicts each of the run's statements has that this hypothesis lacks."""
    from weaksignal.indexer.text.sentences import sentences_of  # few commands need it

    lost = set(run.statements).difference(sentences_of(hypothesis, run.language))
    return Counter(text for label in labels.values() for text in label.verdicts if text in lost)
