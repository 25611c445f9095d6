"""A directory of shops in a few cities, where many columns agree between different shops."""

from collections.abc import Iterator
from random import Random

from anyascii import anyascii

from samewise.synthetic import corruptions as c
from samewise.synthetic.addresses import draw_phone, draw_place, draw_street
from samewise.synthetic.corruptions import Noise, Rates, Record
from samewise.synthetic.vocabulary import STREETS, SURNAMES, common, invented_word

_ENTRY: Rates = {
    "name": {c.abbreviate: 0.7, c.recase: 0.08},
    "street": {c.abbreviate: 0.5, c.blank: 0.01},
    "zip": {c.blank: 0.03},
    "phone": {c.restyle_phone: 0.3, c.blank: 0.08},
    "website": {c.blank: 0.35},
    "category": {c.blank: 0.05},
}
_COPY: Rates = {
    "name": {c.drop_word: 0.25, c.typo: 0.2},
    "street": {c.drop_word: 0.12, c.typo: 0.12, c.po_box: 0.02},
    "zip": {c.wrong_digit: 0.04},
    "phone": {c.wrong_digit: 0.1},
}


def businesses(rng: Random) -> Iterator[Record]:
    """Yield different shops for ever. Some are branches of a chain; some share a building."""
    chains: list[Record] = []
    while True:
        place, street = draw_place(rng, regions=4), draw_street(rng)
        tenants = rng.randint(2, 5) if rng.random() < 0.07 else 1
        firms = {firm["name"]: firm for firm in (_draw_firm(rng, chains) for _ in range(tenants))}
        for unit, firm in enumerate(firms.values(), start=1):
            suite = f" Suite {unit}00" if tenants > 1 and rng.random() < 0.5 else ""
            yield {
                "name": firm["name"],
                "street": street + suite,
                "city": place.city,
                "county": invented_word(int(place.area_code), "family_endings") + " County",
                "state": place.state,
                "zip": place.zip,
                "phone": draw_phone(rng, place),
            } | firm


def _draw_firm(rng: Random, chains: list[Record]) -> Record:
    """Draw what the branches of a firm share. A few new firms are added to `chains`."""
    if chains and rng.random() < 0.1:
        return rng.choice(chains)
    sector, category, *nouns = common(rng, "trades").split("/")
    brand = draw_brand(rng)
    name = f"{brand} {rng.choice(nouns)}"
    form = f" {common(rng, 'legal_forms')}" if rng.random() < 0.25 else ""
    firm = {
        "name": name + form,
        "website": website_of(name),
        "sector": sector,
        "category": category,
    }
    if rng.random() < 0.02:
        chains.append(firm)
    return firm


def draw_brand(rng: Random) -> str:
    """Draw the words of a name that do not say what the business does."""
    owner = SURNAMES.draw(rng)
    return rng.choice(
        [
            owner,
            f"{owner}'s",
            f"{owner} and {SURNAMES.draw(rng)}",
            f"{common(rng, 'brands')} {STREETS.draw(rng)}",
        ]
    )


def website_of(name: str) -> str:
    return f"www.{''.join(filter(str.isalnum, anyascii(name).lower()))}.example"


def enter_business(noise: Noise, business: Record, again: bool) -> Record:
    """Write a shop down, for the first time or `again`."""
    return noise.corrupt(noise.corrupt(business, _COPY) if again else business, _ENTRY)
