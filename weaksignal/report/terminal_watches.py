"""Watched topics in a terminal."""

import shlex
from collections.abc import Sequence

from weaksignal.model.records import Pattern
from weaksignal.model.watches import Watched
from weaksignal.report.console import say, table, text
from weaksignal.report.terminal import print_signal


def print_watched(watched: Watched, statements: Sequence[str], analysis: str) -> None:
    print_signal(watched.signal, statements)
    say(*watched.notes, style="yellow")
    if not watched.proposals:
        return
    rows = ([each.query, each.kind, each.documents, each.added] for each in watched.proposals)
    say(
        text("The collection also says", "bold"),
        table(["Words", "Kind", ">Docs", ">Would add"], rows),
    )
    best, topic = watched.proposals[0], watched.signal.watched
    command = f"weaksignal watch {watched.signal.id} --add {shlex.quote(best.query)}"
    name = "" if analysis == "main" else f" --as {analysis}"
    if best.kind == "spelling" and topic and len(topic.queries) == 1:
        command += f" --drop {shlex.quote(topic.queries[0])}"
        say(f"Did you mean {best.query}? Then run `{command}{name}`", style="yellow")
    else:
        say(f"To count one: `{command}{name}`", style="dim")


def print_watched_topics(topics: Sequence[Pattern]) -> None:
    rows = [
        [
            topic.id,
            topic.name,
            "dismissed" if topic.is_dismissed else topic.signal_class,
            topic.trend_word,
            topic.reason,
            topic.watched.in_words,
        ]
        for topic in topics
        if topic.watched
    ]
    if rows:
        say(table(["Id", "Topic", "Class", "Trend", "Why", "Watched as"], rows))
    else:
        say('No topic is watched. Start with `weaksignal watch "your own words"`.')
