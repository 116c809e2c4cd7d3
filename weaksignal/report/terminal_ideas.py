"""Problems and their ideas in a terminal."""

from collections.abc import Sequence
from textwrap import shorten

from rich.text import Text

from weaksignal.model.ideas import Idea, Mined
from weaksignal.report.console import citation, marked, say, table, text

_OTHERS_SHOWN, _PROBLEM_WIDTH = 3, 200


def print_mined(mined: Mined) -> None:
    say(*mined.notes)
    if mined.ideas:
        legend = "Known terms are in [square] brackets, and new ones in {curly} brackets."
        say(legend, "", style="dim")
    print_ideas(mined.ideas)
    if mined.number:
        say(f"The study keeps this as problem {mined.number}.", style="dim")


def print_problems(problems: Sequence[Mined]) -> None:
    rows = [[p.number, len(p.ideas), shorten(p.problem, _PROBLEM_WIDTH)] for p in problems]
    say(table([">Number", ">Ideas", "Problem"], rows) if rows else "The study keeps no problem.")


def print_ideas(ideas: Sequence[Idea]) -> None:
    for idea in ideas:
        forms = dict.fromkeys(idea.new, ("{{{}}}", "bold green"))
        forms |= dict.fromkeys(idea.known, ("[{}]", "cyan"))
        passage, score = marked(idea.text, forms, idea.glosses), text(f"{idea.score:.2f} ", "bold")
        if idea.name:
            marks = "".join(f" | {mark}" for mark in idea.marks)
            say(score + text(idea.name, "bold") + text(marks, "yellow"), Text("     ") + passage)
        else:
            say(score + passage)
        say(*(f"     {line}" for line in _details(idea)), "", style="dim")


def _details(idea: Idea) -> list[str]:
    more = [f"{idea.sources} sources" if idea.sources > 1 else "", *idea.signals]
    unshown = len(idea.others) - _OTHERS_SHOWN
    parts = ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in idea.parts)
    return [
        " | ".join(filter(None, [citation(idea.reference), *more])),
        *(f"Also: {citation(other.reference)}" for other in idea.others[:_OTHERS_SHOWN]),
        *([f"...and {unshown} more; --json has them all."] if unshown > 0 else []),
        f"Answers{f' problem {idea.problem}' if idea.problem else ''}: {idea.answers}",
        f"Measure {idea.measure:.2f}: {parts}",
    ]
