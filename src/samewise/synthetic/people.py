"""A mailing list, after the generator of Hernández and Stolfo (1995)."""

from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from anyascii import anyascii

from samewise.synthetic import corruptions as c
from samewise.synthetic.addresses import draw_home
from samewise.synthetic.corruptions import Noise, Rates, Record
from samewise.synthetic.vocabulary import GIVEN_NAMES, SURNAMES, common

# Every row risks these, so that style alone does not tell a copy from an original.
_ENTRY: Rates = {
    "first_name": {c.recase: 0.06, c.blank: 0.01},
    "last_name": {c.recase: 0.06, c.blank: 0.005},
    "street": {c.abbreviate: 0.45, c.recase: 0.06, c.blank: 0.02},
    "city": {c.abbreviate: 0.3, c.recase: 0.06, c.blank: 0.02},
    "state": {c.blank: 0.02},
    "zip": {c.blank: 0.04},
    "phone": {c.restyle_phone: 0.3, c.blank: 0.15},
    "email": {c.recase: 0.03, c.blank: 0.25},
    "birth_date": {c.restyle_date: 0.15, c.blank: 0.1},
}
_COPY: Rates = {
    "first_name": {c.nickname: 0.25, c.typo: 0.15, c.initial: 0.06},
    "last_name": {c.typo: 0.18},
    "street": {c.drop_word: 0.06, c.typo: 0.18, c.po_box: 0.04},
    "city": {c.typo: 0.08},
    "zip": {c.wrong_digit: 0.06},
    "phone": {c.wrong_digit: 0.07},
    "email": {c.typo: 0.07},
    "birth_date": {c.wrong_digit: 0.06},
}
_CONFUSED_COLUMNS = [
    ("first_name", "last_name"),
    ("street", "city"),
    ("city", "state"),
    ("state", "zip"),
    ("zip", "phone"),
    ("phone", "email"),
    ("last_name", "street"),
]


def people(rng: Random, *, with_relatives: float) -> Iterator[Record]:
    """Yield different people for ever; `with_relatives` is the share of homes that hold several."""
    emails: set[str] = set()
    while True:
        home, surname = draw_home(rng), SURNAMES.draw(rng)
        size = rng.choice([2, 2, 2, 3, 3, 4, 5]) if rng.random() < with_relatives else 1
        eldest = date(1940, 1, 1) + timedelta(rng.randrange(365 * (45 if size > 2 else 60)))
        names = dict.fromkeys(rng.choice(GIVEN_NAMES).draw(rng) for _ in range(size))
        for position, name in enumerate(names):
            years_younger = rng.uniform(0, 6) if position < 2 else rng.uniform(22, 36)
            while (email := _draw_email(rng, name, surname)) in emails:
                pass
            emails.add(email)
            born = eldest + timedelta(int(365 * years_younger))
            yield {
                "first_name": name,
                "last_name": surname,
                **home,
                "email": email,
                "birth_date": born.isoformat(),
            }


def _draw_email(rng: Random, name: str, surname: str) -> str:
    style = rng.choice(["{0}.{1}", "{0}{1}", "{0[0]}{1}", "{0}_{1[0]}", "{1}.{0[0]}"])
    mailbox = anyascii(style.format(name, surname)).lower().replace(" ", "").replace("'", "")
    number = rng.choice(["", rng.randrange(100), rng.randrange(10_000)])
    return f"{mailbox}{number}@{common(rng, 'mail_domains')}"


def enter_person(noise: Noise, person: Record, again: bool) -> Record:
    """Write a person down, for the first time or `again`."""
    if again:
        person = dict(person)
        if noise.strikes(0.08):
            person |= draw_home(noise.rng)
        if noise.strikes(0.08):
            person["email"] = _draw_email(noise.rng, person["first_name"], person["last_name"])
        if noise.strikes(0.02):
            person["last_name"] = SURNAMES.draw(noise.rng)
        person = noise.corrupt(person, _COPY)
        if noise.strikes(0.04):
            c.swap(person, ("first_name", "last_name"))
    return noise.corrupt(person, _ENTRY)


def enter_person_misplaced(noise: Noise, person: Record, again: bool) -> Record:
    """Write a person down, often with a value in the wrong column."""
    record = enter_person(noise, person, again)
    if noise.strikes(0.25):
        c.swap(record, noise.rng.choice(_CONFUSED_COLUMNS))
    if noise.strikes(0.15):
        kept, emptied = noise.rng.choice(_CONFUSED_COLUMNS)
        record[kept], record[emptied] = f"{record[kept]} {record[emptied]}".strip(), ""
    return record
