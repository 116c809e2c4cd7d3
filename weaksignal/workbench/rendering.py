"""Fill the workbench's templates, which build on those of the briefing."""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

from flask import g, request, url_for
from jinja2 import Environment, PackageLoader

from weaksignal import limits
from weaksignal.model.documents import Reference
from weaksignal.model.records import Label
from weaksignal.report import pages
from weaksignal.study.queries import plain_query, split_query
from weaksignal.workbench.context import study, workbench


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = pages.environment(PackageLoader("weaksignal.workbench"))
    environment.auto_reload = False
    environment.filters |= {
        "spellings_of": _spellings_of,
        "query_words": _query_words,
        "from_folder": _from_folder,
    }
    environment.globals |= {
        "g": g,
        "request": request,
        "url_for": url_for,
        "url_with": _url_with,
        "workbench": workbench,
        "has_name": _has_name,
        "current_study": study,
        "NO_LABEL": Label(),
        "FEWEST_DOCUMENTS": limits.STUDY_DOCUMENTS,
    }
    return environment


def _url_with(**changes: Any) -> str:
    """This page's address, with some of its parameters changed."""
    parameters = {key: value for key, value in (request.args.to_dict() | changes).items() if value}
    return f"?{urlencode(parameters)}"


def _has_name(about: Reference, quoted: str) -> bool:
    """Whether it has one that adds to the quotation. An address or a row's id does not."""
    return bool(about.title or about.file) and about.title != quoted


def _from_folder(place: str) -> str:
    """A path in the study's folder is shown from there."""
    return place.removeprefix(f"{workbench().file.parent.resolve()}{os.sep}")


def _query_words(query: str) -> list[str]:
    """Its phrases and words, but for those that it excludes."""
    return [phrase for group in split_query(plain_query(query))[0] for phrase in group if phrase]


def _spellings_of(sentence: str, words: Sequence[str]) -> set[str]:
    """As this sentence writes them, in any letter case, for `marks.sentence` to stress."""
    return {found for word in words for found in re.findall(re.escape(word), sentence, re.I)}
