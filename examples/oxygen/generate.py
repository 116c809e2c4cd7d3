"""Write documents.jsonl: made-up articles on medical oxygen. No site, fact or figure is real."""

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


def main() -> None:
    rng = random.Random(1)
    themes = tomllib.loads((HERE / "themes.toml").read_text("utf-8"))["theme"]
    plan = [
        (year, theme)
        for theme in themes
        for year, count in zip(YEARS, theme["years"], strict=True)
        for _ in range(count)
    ]
    rng.shuffle(plan)
    with (HERE / "documents.jsonl").open("w", encoding="utf-8") as lines:
        for number, (year, theme) in enumerate(plan, 1):
            text = " ".join(sentence(theme, rng) for _ in range(rng.randint(3, 6)))
            if theme is not themes[-1] and rng.random() < 0.3:
                text += "\n\n" + sentence(rng.choice(themes[:4]), rng)
            document = {
                "id": f"made-up-{number}",
                "title": f"{rng.choice(theme['subjects'])} {rng.choice(theme['claims'])}",
                "url": f"https://{rng.choice(SITES)}/{year}/{number}",
                "date": f"{year}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
                "language": "en",
                "text": text,
            }
            lines.write(json.dumps(document) + "\n")


if __name__ == "__main__":
    main()
