"""Find the themes that only a few sources mention yet, with the evidence for each.

>>> import weaksignal
>>> study = weaksignal.Study(hypothesis="Hospitals will make their own oxygen.")
>>> for signal in weaksignal.scan(study, "docs/").run.of_class("weak"):
...     print(signal.name, signal.share)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from weaksignal.documents import Reference as Reference
    from weaksignal.documents import Skip as Skip
    from weaksignal.errors import WeakSignalError as WeakSignalError
    from weaksignal.jobs.analyzing import analyze as analyze
    from weaksignal.jobs.analyzing import scan as scan
    from weaksignal.jobs.browsing import latest_run as latest_run
    from weaksignal.jobs.browsing import list_assignments as list_assignments
    from weaksignal.jobs.browsing import list_runs as list_runs
    from weaksignal.jobs.browsing import list_skipped as list_skipped
    from weaksignal.jobs.browsing import list_sources as list_sources
    from weaksignal.jobs.browsing import list_statements as list_statements
    from weaksignal.jobs.browsing import list_urls as list_urls
    from weaksignal.jobs.browsing import show as show
    from weaksignal.jobs.dashboards import install_kibana as install_kibana
    from weaksignal.jobs.dashboards import kibana_objects as kibana_objects
    from weaksignal.jobs.evaluating import evaluate as evaluate
    from weaksignal.jobs.glossaries import correct_glossary as correct_glossary
    from weaksignal.jobs.glossaries import glossary as glossary
    from weaksignal.jobs.indexing import index as index
    from weaksignal.jobs.indexing import remove as remove
    from weaksignal.jobs.labelling import label as label
    from weaksignal.jobs.mining import ideas as ideas
    from weaksignal.jobs.reindexing import reindex as reindex
    from weaksignal.jobs.reporting import export as export
    from weaksignal.jobs.reporting import write_report as write_report
    from weaksignal.jobs.searching import search as search
    from weaksignal.jobs.starting import init as init
    from weaksignal.jobs.tracing import trace as trace
    from weaksignal.records import Assignment as Assignment
    from weaksignal.records import Pattern as Pattern
    from weaksignal.records import Run as Run
    from weaksignal.settings import Analysis as Analysis
    from weaksignal.settings import Study as Study
else:
    # Names load on first use, so that `--help` and `show` do not wait for SciPy.
    _MODULES = {
        "documents": "Reference Skip",
        "errors": "WeakSignalError",
        "jobs.analyzing": "analyze scan",
        "jobs.browsing": "latest_run list_assignments list_runs list_skipped list_sources "
        "list_statements list_urls show",
        "jobs.indexing": "index remove",
        "jobs.searching": "search",
        "jobs.starting": "init",
        "jobs.reindexing": "reindex",
        "jobs.dashboards": "install_kibana kibana_objects",
        "jobs.evaluating": "evaluate",
        "jobs.glossaries": "correct_glossary glossary",
        "jobs.mining": "ideas",
        "jobs.tracing": "trace",
        "jobs.labelling": "label",
        "jobs.reporting": "export write_report",
        "records": "Assignment Pattern Run",
        "settings": "Analysis Study",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'weaksignal' has no attribute '{name}'")
        return getattr(import_module(f"weaksignal.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
