"""A made-up study that is fed week by week."""

import random
from datetime import date, timedelta
from pathlib import Path

from made_up import collection, text_on, vocabulary, write_lines

import weaksignal

MONDAY = date(2024, 3, 4)


def day_of(week):
    return str(MONDAY + timedelta(weeks=week))


def usual_week(week, size=200):
    return collection(size, seed=week, date=day_of(week))


def story(name, week, count, **fields):
    """Documents from as many sites, with the story's first word in their titles."""
    rng, words = random.Random(f"{name}{week}"), vocabulary(name, 12)
    return [
        {
            "id": f"{name}-{week}-{number}",
            "title": f"{words[0]} {rng.choice(words[1:])} {number}",
            "text": text_on(words, rng),
            "url": f"https://www.site{number}.example/{name}/{week}",
            "lang": "en",
            "date": day_of(week),
        }
        | fields
        for number in range(count)
    ]


def feed(study, week, records):
    path = write_lines(Path(f"week-{week}.jsonl"), records)
    return weaksignal.scan(study, path).run


def begin(study):
    """Three usual weeks, and the first digest."""
    feed(study, 2, [record for week in range(3) for record in usual_week(week)])
    return weaksignal.digest(study)
