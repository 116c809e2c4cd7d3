"""Fill the workbench's templates, which build on those of the briefing."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

from flask import g, request, url_for
from jinja2 import Environment, PackageLoader

from weaksignal import limits
from weaksignal.model.records import Label
from weaksignal.report import pages
from weaksignal.workbench.context import has_sources, workbench


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = pages.environment(PackageLoader("weaksignal.workbench"))
    environment.auto_reload = False
    environment.filters |= {"spellings_of": _spellings_of, "query_words": _query_words}
    environment.globals |= {
        "g": g,
        "request": request,
        "url_for": url_for,
        "url_with": _url_with,
        "workbench": workbench,
        "has_sources": has_sources,
        "NO_LABEL": Label(),
        "FEWEST_DOCUMENTS": limits.STUDY_DOCUMENTS,
    }
    return environment


def _url_with(**changes: Any) -> str:
    """This page's address, with some of its parameters changed."""
    parameters = {key: value for key, value in (request.args.to_dict() | changes).items() if value}
    return f"?{urlencode(parameters)}"


def _query_words(query: str) -> list[str]:
    """Its phrases and words, but for those that it excludes."""
    parts = re.findall(r'(-?)(?:"([^"]+)"|(\S+))', query)
    return [phrase or word for minus, phrase, word in parts if not minus and word != "OR"]


def _spellings_of(sentence: str, words: Sequence[str]) -> set[str]:
    """As this sentence writes them, in any letter case, for `marks.sentence` to stress."""
    return {found for word in words for found in re.findall(re.escape(word), sentence, re.I)}
