"""Run the chosen method on a selection."""

from dataclasses import replace

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.methods import paper, stable
from weaksignal.analysis.prepare.weighting import zipf_cut
from weaksignal.analysis.themes import Findings

# The fewest documents that a term needs, and the largest share of them that it may have. A term of
# one document links nothing, and stricter cuts measured worse on the planted benchmark.
_ZIPF_CUTS = {"paper": (2, 0.9), "stable": (2, 1.0)}


def find_themes(analysed: Analysed) -> Findings:
    """The themes of the whole collection: the map on which rising signals are placed."""
    selection, statements, settings = analysed.selection, analysed.statements, analysed.settings
    fewest, most = _ZIPF_CUTS[settings.method]
    fewest, most = settings.min_term_documents or fewest, settings.max_term_share or most
    columns = zipf_cut(selection.counts, fewest, most)
    if settings.method == "paper":
        found = paper.find(selection.counts[:, columns], statements.within(columns), settings)
    else:
        found = stable.find(analysed.passages.within(columns), statements.within(columns), settings)
    themes = [replace(theme, terms=columns[theme.terms]) for theme in found.themes]
    for place, theme in enumerate(themes):
        if objection := analysed.independence.objection(theme.members):
            themes[place] = replace(theme, signal_class="noise", objection=objection)
    cuts = {"min_term_documents": fewest, "max_term_share": most, "terms": len(columns)}
    chosen = selection.chosen | found.chosen | cuts
    if statements:
        chosen["related_cut"] = found.related_cut
    return replace(found, themes=themes, chosen=chosen, notes=selection.notes + found.notes)
