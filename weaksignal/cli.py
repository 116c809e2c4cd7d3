"""The command line: its commands, and how errors end it."""

import gc
import os
import sys
import warnings
from typing import Annotated

import typer
from typer import Option

from weaksignal.commands.actors import actors
from weaksignal.commands.analyze import analyze
from weaksignal.commands.backtest import backtest
from weaksignal.commands.digest import digest
from weaksignal.commands.evaluate import evaluate
from weaksignal.commands.export import export
from weaksignal.commands.glossary import glossary
from weaksignal.commands.ideas import ideas
from weaksignal.commands.index import index
from weaksignal.commands.init import init
from weaksignal.commands.kibana import kibana
from weaksignal.commands.label import label
from weaksignal.commands.list import list_
from weaksignal.commands.reindex import reindex
from weaksignal.commands.remove import remove
from weaksignal.commands.report import report
from weaksignal.commands.scan import scan
from weaksignal.commands.search import search
from weaksignal.commands.serve import serve
from weaksignal.commands.show import show
from weaksignal.commands.trace import trace
from weaksignal.commands.watch import unwatch, watch
from weaksignal.commands.write import write
from weaksignal.errors import WeakSignalError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Jobs build millions of lasting objects and few cycles, so frequent collections are wasted.
    gc.set_threshold(100_000, 50, 100)
    # Idle BLAS threads spin for 2 to the power of this many cycles. The default takes a core from
    # our own threads for a tenth of a second after every product. It is read when NumPy loads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # those of libraries mean nothing to an analyst
    try:
        app(prog_name="weaksignal")
    except (WeakSignalError, OSError) as error:
        from weaksignal.report.console import warn

        warn(f"Error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter would search every object for cycles as it ends


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"weaksignal {version('weaksignal')}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the themes that are small now and on their way up, with the evidence for each."""


for command in (
    scan,
    serve,
    index,
    analyze,
    show,
    actors,
    search,
    list_,
    trace,
    backtest,
    ideas,
    label,
    watch,
    unwatch,
    digest,
    write,
    report,
    export,
    glossary,
    evaluate,
    remove,
    reindex,
    kibana,
    init,
):
    app.command(command.__name__.rstrip("_"))(command)
