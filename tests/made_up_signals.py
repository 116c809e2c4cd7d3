"""Made-up records, for pages that must show a case that a scan seldom gives."""

from weaksignal.model.documents import Reference
from weaksignal.model.records import Assignment, Growth, Pattern, Point

PERIOD_SIZE = 1000


def points(counts):
    return [
        Point(period=period, documents=n, share=n / PERIOD_SIZE, signal_class="faint", thin=False)
        for period, n in counts.items()
    ]


def signal(number, now=10, growth=5, **changes):
    name, signal_id = changes.get("name", f"Topic {number}"), f"s{number}"
    about = Reference(
        f"d{number}", f"Paper {number}", f"https://journal.example/{number}", "2024-05-17", "en"
    )
    sentence = f"{name} is a made-up subject that several papers have taken up."
    evidence = Assignment(
        signal=signal_id, document=about, impact=1, evidence=sentence, marks={}, reprints=[]
    )
    values = {
        "id": signal_id,
        "signal_class": "faint",
        "name": name,
        "share": now / PERIOD_SIZE / 2,
        "share_now": now / PERIOD_SIZE,
        "terms": [name.lower()],
        "related": None,
        "documents": [f"d{number}-{n}" for n in range(now + 2)],
        "evidence": [evidence],
        "status": "new",
        "growth": Growth(ratio=growth, low=growth / 2, high=growth * 2),
        "history": points({"2021": 0, "2022": 1, "2023": 1, "2024": now}),
    }
    empty = ("relatedness", "statements", "reprints", "languages", "countries", "sources")
    return Pattern(**values | {field: [] for field in empty} | changes)
