"""Addresses and phone numbers in which city, state, zip and area code agree."""

from dataclasses import dataclass
from random import Random

from samewise.synthetic.vocabulary import STREETS, common, entries, invented_word, skewed_rank

CITIES = entries("cities")
ZIPS_PER_CITY = 30  # The region's other zips, up to 99, each belong to one small town.


@dataclass(frozen=True)
class Place:
    """One zip code's worth of a city or town."""

    city: str
    state: str
    zip: str
    area_code: str


def draw_place(rng: Random, *, regions: int = len(CITIES)) -> Place:
    """Draw a place in or near one of the `regions` largest cities."""
    region = skewed_rank(rng, regions, scale=10)
    return place_of(region, 1 + skewed_rank(rng, 99, scale=40))


def place_of(region: int, zone: int) -> Place:
    """The place whose zip code ends in `zone`, from 1 to 99, in a region."""
    city, state, zip_start, area_code, *_ = CITIES[region]
    if zone > ZIPS_PER_CITY:
        city = invented_word(zone * len(CITIES) + region, "town_endings")
    return Place(city, state, f"{zip_start}{zone:02}", area_code)


def draw_street(rng: Random) -> str:
    number = 1 + skewed_rank(rng, 9_999, scale=600)
    direction = f"{common(rng, 'directions')} " if rng.random() < 0.15 else ""
    return f"{number} {direction}{STREETS.draw(rng)} {common(rng, 'street_kinds')}"


def draw_phone(rng: Random, place: Place) -> str:
    return f"{place.area_code}-{rng.randrange(200, 1_000)}-{rng.randrange(10_000):04}"


def draw_home(rng: Random) -> dict[str, str]:
    """Draw the columns that a household shares, and that change together in a move."""
    place = draw_place(rng)
    flat = f" Apartment {rng.randint(1, 40)}" if rng.random() < 0.15 else ""
    return {
        "street": draw_street(rng) + flat,
        "city": place.city,
        "state": place.state,
        "zip": place.zip,
        "phone": draw_phone(rng, place),
    }
