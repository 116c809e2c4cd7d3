"""Write made-up articles on medical oxygen. No site, fact or figure in them is real."""

import json
import random
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
YEARS = (2021, 2022, 2023, 2024)
SITES = [
    f"{subject}-{kind}.example"
    for subject in ("health", "gas", "clinic", "medtech", "supply", "care", "regional", "energy")
    for kind in ("news", "review", "journal", "blog", "weekly")
]
OPENINGS = [
    *[""] * 6,
    "In practice, ",
    "For now, ",
    "Reportedly, ",
    "Once again, ",
    "On balance, ",
    "This year, ",
    "In many cases, ",
    "As expected, ",
]


def sentence(theme: dict[str, list[str]], rng: random.Random) -> str:
    opening, subject = rng.choice(OPENINGS), rng.choice(theme["subjects"])
    if opening:
        subject = subject[0].lower() + subject[1:]
    return f"{opening}{subject} {rng.choice(theme['claims'])} {rng.choice(theme['details'])}."


def write_foreign(themes: list[dict], rng: random.Random) -> None:
    plan = [theme for theme in themes for _ in range(theme["documents"])]
    with (HERE / "foreign.jsonl").open("w", encoding="utf-8") as lines:
        for number, theme in enumerate(plan, 1):
            parts = ("subjects", "claims", "details")
            sentences = (
                " ".join(rng.choice(theme[part]) for part in parts) + "." for _ in range(4)
            )
            document = {
                "id": f"made-up-foreign-{number}",
                "url": f"https://{theme['language']}-{rng.choice(SITES)}/{number}",
                "text": " ".join(sentences),
            }
            lines.write(json.dumps(document, ensure_ascii=False) + "\n")


def main() -> None:
    rng = random.Random(1)
    parts = tomllib.loads((HERE / "themes.toml").read_text("utf-8"))
    themes = parts["theme"]
    plan = [
        (year, theme)
        for theme in themes
        for year, count in zip(YEARS, theme["years"], strict=True)
        for _ in range(count)
    ]
    rng.shuffle(plan)
    with (HERE / "documents.jsonl").open("w", encoding="utf-8") as lines:
        for number, (year, theme) in enumerate(plan, 1):
            subjects = [theme] * rng.randint(3, 5)
            if theme is not themes[-1]:
                subjects += [parts["context"]] * rng.randint(2, 3)
                subjects += rng.sample(themes[:4], rng.randint(0, 1))
            text = " ".join(sentence(subject, rng) for subject in subjects)
            document = {
                "id": f"made-up-{number}",
                "title": f"{rng.choice(theme['subjects'])} {rng.choice(theme['claims'])}",
                "url": f"https://{rng.choice(SITES)}/{year}/{number}",
                "date": f"{year}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
                "language": "en",
                "text": text,
            }
            lines.write(json.dumps(document) + "\n")
    write_foreign(parts["foreign"], rng)


if __name__ == "__main__":
    main()
