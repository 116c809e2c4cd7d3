"""What a search asks of the store."""

from collections.abc import Sequence
from dataclasses import replace

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Query
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.indexer.text.literals import is_literal
from weaksignal.model.days import days_of
from weaksignal.model.records import Run
from weaksignal.settings import DatedBy, Study
from weaksignal.study.queries import plain_query, split_query


def parse_query(query: str, analyzers: Analyzers, language: str) -> Query:
    query = plain_query(query)

    def searchable(phrases: Sequence[str]) -> list[str]:
        return [p for p in phrases if is_literal(p) or any(analyzers.stems(words_of(p), language))]

    groups, excluded = split_query(query)
    groups, excluded = list(filter(None, map(searchable, groups))), searchable(excluded)
    if query and not groups and not excluded:
        raise SettingsError("The query holds only stop words, numbers or signs. Add a word.")
    required = [group[0] for group in groups if len(group) == 1]
    return Query(required, excluded, [group for group in groups if len(group) > 1])


def between(query: Query, since: str | None, until: str | None) -> Query:
    first, last = since and days_of(since).first, until and days_of(until).last
    if first and last and first > last:
        raise SettingsError(f"--since {since} is after --until {until}. Swap the two.")
    return replace(query, since=first or None, until=last or None)


def dating_of(run: Run | None, study: Study) -> DatedBy:
    """A search dates documents as the signals do."""
    recorded = run.settings.get("analysis", {}) if run else {}
    return "crawl" if recorded.get("dated_by") == "crawl" else study.analysis.dated_by


def offset_of(page: int, limit: int) -> int:
    if not 1 <= limit <= limits.SEARCH_HITS:
        raise SettingsError(f"The limit must be from 1 to {limits.SEARCH_HITS}.")
    if page < 1:
        raise SettingsError(f"There is no page {page}. The first is 1.")
    if (offset := (page - 1) * limit) >= limits.SEARCH_HITS:
        raise SettingsError(
            f"Pages reach only the first {limits.SEARCH_HITS:,} hits. Narrow the search, as with "
            "--since and --until."
        )
    return offset
