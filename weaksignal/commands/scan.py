"""`weaksignal scan`."""

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import takes_study


@takes_study("--hypothesis", "--method", "--as", "--depth", "--column", "--set")
def scan(
    study: "weaksignal.Study",
    sources: options.Sources = None,
    prune: options.Prune = False,
    as_json: options.Json = False,
) -> None:
    """Index documents, then find their signals.

    Example: weaksignal scan docs/ --hypothesis "Hospitals will make their own oxygen."
    """
    from weaksignal.study.warming import prepare_for_scan

    prepare_for_scan(sources or study.sources)  # first, since the workers take a while to start
    from weaksignal.report import console, terminal, terminal_runs

    with console.progress_bars() as progress:
        indexed = weaksignal.index(study, *sources or (), prune=prune, progress=progress)
    terminal.warn_of(indexed)
    with console.progress_bars() as progress:
        run = weaksignal.analyze(study, progress=progress)
    if as_json:
        console.say_json(run.model_dump() | {"indexed": indexed})
    else:
        terminal.print_indexed(indexed)
        terminal_runs.print_run(run)
