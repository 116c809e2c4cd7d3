"""Full-text search over the documents, tagged with the signals of the latest run."""

from dataclasses import replace
from math import ceil

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.text.analyzers import Analyzers
from weaksignal.indexer.text.languages import language_code
from weaksignal.model.hits import Hit, SearchPage
from weaksignal.model.records import CLASSES, PERIODS, Period, SignalClass
from weaksignal.settings import Study
from weaksignal.study import searching
from weaksignal.study.hits import hits_of
from weaksignal.study.results import Latest


def search(
    study: Study,
    query: str = "",
    *,
    signal: str | None = None,
    signal_class: SignalClass | None = None,
    language: str | None = None,
    source: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int = 10,
) -> list[Hit]:
    """Every word must occur, in any form. All but these is text:

    `"a phrase"`, `OR`, `AND`, `NOT word`, `-word` and brackets.

    `since` and `until` are years, months or days, and both are included.
    """
    return search_page(
        study,
        query,
        signal=signal,
        signal_class=signal_class,
        language=language,
        source=source,
        since=since,
        until=until,
        limit=limit,
    ).hits


def search_page(
    study: Study,
    query: str = "",
    *,
    signal: str | None = None,
    signal_class: SignalClass | None = None,
    language: str | None = None,
    source: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int = 10,
    page: int = 1,
    trend: bool = False,
    period: Period | None = None,
) -> SearchPage:
    """One page of what `search` finds, with the total. A page has `limit` hits.

    `trend`, or a `period` for it, adds the share of each period's documents that match.
    """
    offset = searching.offset_of(page, limit)
    if signal_class and signal_class not in CLASSES:
        raise SettingsError(
            f'There is no class "{signal_class}". Choose from {", ".join(CLASSES)}.'
        )
    if period and period not in PERIODS:
        raise SettingsError(f'There is no period "{period}". Choose from {", ".join(PERIODS)}.')
    analyzers = Analyzers()
    parsed = searching.parse_query(query, analyzers, study.language or "en")
    parsed = searching.between(parsed, since, until)
    with open_store(study) as store:
        latest = Latest(store, study)
        run = latest.require_run() if signal_class else latest.run
        patterns = run.of_class(*CLASSES) if run else []
        ids = None
        if signal or signal_class:
            chosen = [latest.signal(signal)] if signal else patterns
            fitting = (each for each in chosen if signal_class in (None, each.signal_class))
            ids = {document for pattern in fitting for document in pattern.documents}
        asked = replace(
            parsed,
            language=language and (language_code(language) or language),
            source=source,
            dated_by=searching.dating_of(run, study),
            ids=ids,
            offset=offset,
            limit=min(limit, limits.SEARCH_HITS - offset),
        )
        matches, shares = store.search(asked), None
        documents = list(store.documents(matches.ids))
        if trend or period:
            from weaksignal.study.search_trends import trend_of  # loads NumPy and SciPy

            shares = trend_of(store, asked, period)
    return SearchPage(
        total=matches.total,
        page=page,
        pages=ceil(min(matches.total, limits.SEARCH_HITS) / limit),
        first=offset + 1,
        hits=hits_of(documents, parsed, patterns, analyzers),
        trend=shares,
    )
