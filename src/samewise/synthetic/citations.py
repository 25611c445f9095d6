"""References to papers, each one run of free text in some house style."""

from collections.abc import Iterator
from random import Random

from samewise.synthetic import corruptions as c
from samewise.synthetic.corruptions import Noise, Rates, Record
from samewise.synthetic.vocabulary import GIVEN_NAMES, SURNAMES, TOPICS, common

_ENTRY: Rates = {
    "title": {c.recase: 0.05},
    "venue": {c.abbreviate: 0.5, c.blank: 0.08},
    "year": {c.blank: 0.06},
    "pages": {c.blank: 0.35},
}
_COPY: Rates = {
    "title": {c.drop_word: 0.12, c.typo: 0.25},
    "venue": {c.drop_word: 0.3, c.typo: 0.1},
    "year": {c.wrong_digit: 0.04},
    "pages": {c.wrong_digit: 0.08},
}
_NAME_STYLES = ["{0[0]}. {1}", "{0} {1}", "{1}, {0[0]}.", "{1} {0[0]}"]
_ORDERS = [
    ("authors", "title", "venue", "pages", "year"),
    ("authors", "year", "title", "venue", "pages"),
    ("title", "authors", "venue", "year", "pages"),
]


def papers(rng: Random) -> Iterator[Record]:
    """Yield different papers for ever, from groups that reuse their authors and a pet subject."""
    while True:
        group = [f"{rng.choice(GIVEN_NAMES).draw(rng)}/{SURNAMES.draw(rng)}" for _ in range(4)]
        subject, discipline = TOPICS.draw(rng), common(rng, "disciplines")
        since = rng.randint(1985, 2015)
        for _ in range(rng.randint(1, 4)):
            words = [TOPICS.draw(rng) for _ in range(rng.randint(3, 6))] + [subject]
            words.insert(rng.randint(1, len(words) - 1), common(rng, "joiners"))
            page = rng.randint(1, 900)
            yield {
                "authors": ";".join(rng.sample(group, rng.randint(1, 4))),
                "title": " ".join(words).capitalize(),
                "venue": f"{common(rng, 'venues')} {discipline}",
                "year": str(since + rng.randrange(6)),
                "pages": f"pp. {page}-{page + rng.randint(5, 30)}",
            }


def enter_citation(noise: Noise, paper: Record, again: bool) -> Record:
    """Cite a paper, for the first time or `again`."""
    parts = noise.corrupt(noise.corrupt(paper, _COPY) if again else paper, _ENTRY)
    restyled = noise.strikes(0.8)
    style = noise.rng.choice(_NAME_STYLES) if restyled else _NAME_STYLES[0]
    order = noise.rng.choice(_ORDERS) if restyled else _ORDERS[0]
    names = [style.format(*author.split("/")) for author in paper["authors"].split(";")]
    shortened = len(names) > 2 and noise.strikes(0.2)
    parts["authors"] = f"{names[0]} et al" if shortened else ", ".join(names)
    if again and noise.strikes(0.12):
        parts["authors"] = c.typo(noise.rng, parts["authors"])
    return {"citation": ". ".join(parts[part].rstrip(".") for part in order if parts[part]) + "."}
