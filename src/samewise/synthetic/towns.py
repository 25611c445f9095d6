"""Towns laid out as grids, so that a position, an address and a postcode agree."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

from samewise.synthetic.addresses import CITIES, ZIPS_PER_CITY, Place, place_of
from samewise.synthetic.vocabulary import STREETS, WORDS, skewed_rank

Position = tuple[float, float]  # Latitude and longitude.

_METRES_PER_DEGREE = 111_195
_BLOCK_M = 110
_FRONTAGE_M = 12  # From one house number to the next on the same side.
_SETBACK_M = 14  # From the middle of a street to a door.
_SECTORS = 6  # A city's zips are rings, each cut into this many.
_TOWNS = len(CITIES) * (100 - ZIPS_PER_CITY)


def moved(position: Position, east_m: float, north_m: float) -> Position:
    latitude, longitude = position
    shrink = math.cos(math.radians(latitude))
    return (
        latitude + north_m / _METRES_PER_DEGREE,
        longitude + east_m / (_METRES_PER_DEGREE * shrink),
    )


def step(rng: Random, metres: float) -> tuple[float, float]:
    """Metres east and north that go so far, in any direction."""
    angle = rng.random() * math.tau
    return metres * math.cos(angle), metres * math.sin(angle)


@dataclass(frozen=True)
class Town:
    region: int
    number: int  # 0 for the region's city.
    centre: Position


@dataclass(frozen=True)
class Building:
    town: Town
    east_m: float  # Of the town's centre.
    north_m: float
    street: str  # The name alone, such as "Oak".
    address: str
    place: Place


@cache
def _town(rank: int) -> Town:
    number, region = divmod(rank, len(CITIES))
    centre = (float(CITIES[region][-2]), float(CITIES[region][-1]))
    if number:  # A sunflower's spiral keeps the small towns apart.
        angle, metres = 2.4 * number, 12_000 * math.sqrt(number + 2)
        centre = moved(centre, metres * math.cos(angle), metres * math.sin(angle))
    return Town(region, number, centre)


def draw_building(rng: Random) -> Building:
    """A fifth of all buildings are in the largest city, and a tenth of a city's in its core."""
    town = _town(skewed_rank(rng, _TOWNS, scale=4))
    usual_m = 600 if town.number else 3_000
    return _building_at(rng, town, *step(rng, usual_m * min(rng.lognormvariate(0, 1), 6)))


def building_near(rng: Random, other: Building, min_m: float, max_m: float) -> Building:
    east_m, north_m = step(rng, rng.uniform(min_m, max_m))
    return _building_at(rng, other.town, other.east_m + east_m, other.north_m + north_m)


def _building_at(rng: Random, town: Town, east_m: float, north_m: float) -> Building:
    """The nearest building on the nearest street."""
    off_east, off_north = (abs(math.remainder(m, _BLOCK_M)) for m in (east_m, north_m))
    runs_north = off_east < off_north
    along, across = (north_m, east_m) if runs_north else (east_m, north_m)
    line, plot, side = round(across / _BLOCK_M), round(along / _FRONTAGE_M), rng.randrange(2)
    along, across = plot * _FRONTAGE_M, line * _BLOCK_M + (2 * side - 1) * _SETBACK_M
    east_m, north_m = (across, along) if runs_north else (along, across)

    rank = 4 * abs(line) + 2 * (line < 0) + runs_north + town.region % 7
    street, kinds = STREETS.word(rank), WORDS["street_kinds"]
    kind = kinds[(rank + town.number) % (2 if abs(line) < 10 else len(kinds))]
    # Numbers rise from the centre both ways, and one of the two ways is named.
    half = ("South " if runs_north else "West ") if plot < 0 else ""
    number = 2 * abs(plot) + side + 1
    place = place_of(town.region, _zone(town, east_m, north_m))
    return Building(town, east_m, north_m, street, f"{number} {half}{street} {kind}", place)


def _zone(town: Town, east_m: float, north_m: float) -> int:
    if town.number:
        return ZIPS_PER_CITY + town.number
    ring = int(math.log2(1 + math.hypot(east_m, north_m) / 1_000))
    sector = int((math.atan2(north_m, east_m) / math.tau + 1) * _SECTORS) % _SECTORS
    return 1 + min(ring, ZIPS_PER_CITY // _SECTORS - 1) * _SECTORS + sector
