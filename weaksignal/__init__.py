"""Find the themes that only a few sources mention yet, with the evidence for each.

>>> import weaksignal
>>> study = weaksignal.Study(hypothesis="Hospitals will make their own oxygen.")
>>> for signal in weaksignal.scan(study, "docs/").run.of_class("weak"):
...     print(signal.name, signal.share)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from weaksignal.errors import WeakSignalError as WeakSignalError
    from weaksignal.jobs.actors import actors as actors
    from weaksignal.jobs.analyze import analyze as analyze
    from weaksignal.jobs.backtest import backtest as backtest
    from weaksignal.jobs.digest import digest as digest
    from weaksignal.jobs.digest import last_digest as last_digest
    from weaksignal.jobs.documents import read_document as read_document
    from weaksignal.jobs.evaluate import evaluate as evaluate
    from weaksignal.jobs.export import export as export
    from weaksignal.jobs.glossary import correct_glossary as correct_glossary
    from weaksignal.jobs.glossary import glossary as glossary
    from weaksignal.jobs.ideas import forget_problem as forget_problem
    from weaksignal.jobs.ideas import ideas as ideas
    from weaksignal.jobs.ideas import list_problems as list_problems
    from weaksignal.jobs.index import index as index
    from weaksignal.jobs.init import init as init
    from weaksignal.jobs.kibana import install_kibana as install_kibana
    from weaksignal.jobs.kibana import kibana_objects as kibana_objects
    from weaksignal.jobs.kibana import write_kibana as write_kibana
    from weaksignal.jobs.label import label as label
    from weaksignal.jobs.label import undo_label as undo_label
    from weaksignal.jobs.list import latest_run as latest_run
    from weaksignal.jobs.list import list_labels as list_labels
    from weaksignal.jobs.list import list_runs as list_runs
    from weaksignal.jobs.list import list_skipped as list_skipped
    from weaksignal.jobs.list import list_sources as list_sources
    from weaksignal.jobs.list import list_urls as list_urls
    from weaksignal.jobs.reindex import reindex as reindex
    from weaksignal.jobs.remove import remove as remove
    from weaksignal.jobs.report import list_report_warnings as list_report_warnings
    from weaksignal.jobs.report import outline_report as outline_report
    from weaksignal.jobs.report import report_page as report_page
    from weaksignal.jobs.report import write_report as write_report
    from weaksignal.jobs.scan import scan as scan
    from weaksignal.jobs.search import search as search
    from weaksignal.jobs.search import search_page as search_page
    from weaksignal.jobs.setup import add_file as add_file
    from weaksignal.jobs.setup import current_hypothesis as current_hypothesis
    from weaksignal.jobs.setup import edit_study as edit_study
    from weaksignal.jobs.setup import list_files as list_files
    from weaksignal.jobs.setup import remove_file as remove_file
    from weaksignal.jobs.show import list_assignments as list_assignments
    from weaksignal.jobs.show import list_statements as list_statements
    from weaksignal.jobs.show import list_warnings as list_warnings
    from weaksignal.jobs.show import show as show
    from weaksignal.jobs.trace import trace as trace
    from weaksignal.jobs.watch import list_watched as list_watched
    from weaksignal.jobs.watch import unwatch as unwatch
    from weaksignal.jobs.watch import watch as watch
    from weaksignal.jobs.write import clear_written as clear_written
    from weaksignal.jobs.write import write as write
    from weaksignal.model.actors import Actor as Actor
    from weaksignal.model.digests import Digest as Digest
    from weaksignal.model.documents import Reference as Reference
    from weaksignal.model.documents import Skip as Skip
    from weaksignal.model.records import Assignment as Assignment
    from weaksignal.model.records import Pattern as Pattern
    from weaksignal.model.records import Run as Run
    from weaksignal.settings import Analysis as Analysis
    from weaksignal.settings import Study as Study
    from weaksignal.workbench.server import serve as serve
else:
    # Names load on first use, so that `--help` and `show` do not wait for SciPy.
    _MODULES = {
        "errors": "WeakSignalError",
        "jobs.actors": "actors",
        "jobs.analyze": "analyze",
        "jobs.backtest": "backtest",
        "jobs.digest": "digest last_digest",
        "jobs.documents": "read_document",
        "jobs.evaluate": "evaluate",
        "jobs.export": "export",
        "jobs.glossary": "correct_glossary glossary",
        "jobs.ideas": "forget_problem ideas list_problems",
        "jobs.index": "index",
        "jobs.init": "init",
        "jobs.kibana": "install_kibana kibana_objects write_kibana",
        "jobs.label": "label undo_label",
        "jobs.list": "latest_run list_labels list_runs list_skipped list_sources list_urls",
        "jobs.reindex": "reindex",
        "jobs.remove": "remove",
        "jobs.report": "list_report_warnings outline_report report_page write_report",
        "jobs.scan": "scan",
        "jobs.search": "search search_page",
        "jobs.setup": "add_file current_hypothesis edit_study list_files remove_file",
        "jobs.show": "list_assignments list_statements list_warnings show",
        "jobs.trace": "trace",
        "jobs.watch": "list_watched unwatch watch",
        "jobs.write": "clear_written write",
        "model.digests": "Digest",
        "model.actors": "Actor",
        "model.documents": "Reference Skip",
        "model.records": "Assignment Pattern Run",
        "settings": "Analysis Study",
        "workbench.server": "serve",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'weaksignal' has no attribute '{name}'")
        return getattr(import_module(f"weaksignal.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
