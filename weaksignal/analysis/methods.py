"""Run the chosen method on a selection."""

from dataclasses import replace

from weaksignal.analysis import paper
from weaksignal.analysis.hypothesis import Statements
from weaksignal.analysis.selection import Selection
from weaksignal.analysis.themes import Findings
from weaksignal.analysis.weighting import zipf_cut
from weaksignal.records import CLASSES
from weaksignal.settings import Analysis


def find_themes(selection: Selection, statements: Statements, settings: Analysis) -> Findings:
    """Themes by class, with their terms as columns of the corpus."""
    columns = zipf_cut(selection.counts, settings)
    found = paper.find(selection.counts[:, columns], statements.within(columns), settings)
    themes = [replace(theme, terms=columns[theme.terms]) for theme in found.themes]
    themes.sort(key=lambda theme: CLASSES.index(theme.signal_class))
    chosen = selection.chosen | found.chosen | {"terms": len(columns)}
    if statements:
        chosen["related_cut"] = found.related_cut
    return replace(found, themes=themes, chosen=chosen)
