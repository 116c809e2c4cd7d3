"""Mine ideas for a described problem."""

import tempfile
from contextlib import suppress
from pathlib import Path

from weaksignal.errors import MissingStudyError
from weaksignal.indexer.stores import open_store
from weaksignal.jobs.index import index
from weaksignal.model.ideas import Mined
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.hypothesis import with_current_hypothesis
from weaksignal.study.mining import checked_problem, keep_ideas, mine
from weaksignal.study.problems import delete_problem
from weaksignal.study.publishing import publish_side_tables
from weaksignal.study.restarting import restarted_if_outdated
from weaksignal.study.results import current_run, stored_ideas


@restarted_if_outdated
def ideas(
    study: Study, *sources: str | Path, problem: str | None = None, progress: Progress = silent
) -> Mined:
    """The approaches that the documents propose for the problem, the best first.

    Without sources the stored study is mined, and keeps the problem with its ideas. Sources given
    here are not added to it. Without a problem, the hypothesis is used.
    """
    if not sources:
        with open_store(study) as store:
            problem = checked_problem(problem, with_current_hypothesis(store, study))
            return keep_ideas(store, study.name, mine(store, study, problem, progress))
    if problem is None and not study.gives_hypothesis:
        with suppress(MissingStudyError), open_store(study) as store:
            study = with_current_hypothesis(store, study)
    problem = checked_problem(problem, study)
    with tempfile.TemporaryDirectory() as folder:
        scratch = study.model_copy(update={"store": str(Path(folder, "ideas.db"))})
        indexed = index(scratch, *sources, progress=progress)
        with open_store(scratch) as store:
            return mine(store, scratch, problem, progress).model_copy(update={"indexed": indexed})


def list_problems(study: Study) -> list[Mined]:
    """The problems that the study keeps, each with its number and its ideas."""
    with open_store(study) as store:
        return stored_ideas(store, study.name, current_run(store, study.name))


def forget_problem(study: Study, number: int) -> None:
    """Take a problem and its ideas out of the study, its tables and later reports."""
    with open_store(study) as store, store.exclusive():
        delete_problem(store, study.name, number)
        publish_side_tables(store, study.name)
