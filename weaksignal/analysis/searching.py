"""Search the analysed documents for the map and for what is rising, side by side."""

from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.emergence.outlook import plain_outlook
from weaksignal.analysis.emergence.rising import Outlook, find_rising
from weaksignal.analysis.methods import find_themes
from weaksignal.analysis.themes import Findings
from weaksignal.memory import giving_memory_back


@giving_memory_back()
def search(analysed: Analysed) -> tuple[Findings, Outlook | None]:
    """Neither depends on the other, and each has stretches that keep only one core busy."""
    outlook = plain_outlook(analysed)
    if analysed.settings.method == "paper":  # it gets trends, and no more
        return find_themes(analysed), outlook

    def rising() -> Outlook | None:
        found = outlook and find_rising(analysed, outlook.test.comparison)
        # Describing the themes will need these, and a core is free now.
        _ = analysed.phrases.acronym_finder, analysed.usual_passage, analysed.weights
        return found

    # One limit for both, or the rounding in one would depend on how far the other has come.
    with threadpool_limits(1), ThreadPoolExecutor(1) as beside:
        ahead = beside.submit(rising)
        return find_themes(analysed), ahead.result()
