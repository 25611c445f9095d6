"""Shops and landmarks from two kinds of source, after Zheng et al. (2010).

A yellow page has the full name and address, and a position that was worked out from the address.
A GPS record was taken on the spot: its position is good and its text is sparse.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from samewise.synthetic import corruptions as c
from samewise.synthetic.addresses import draw_phone
from samewise.synthetic.businesses import draw_brand, website_of
from samewise.synthetic.corruptions import Noise, Rates, Record
from samewise.synthetic.towns import Building, Position, building_near, draw_building, moved, step
from samewise.synthetic.vocabulary import SURNAMES, WORDS, common, entries, skewed_rank

_YELLOW_PAGE, _GPS = "yellow page", "gps"
_ENTRY: dict[str, Rates] = {
    _YELLOW_PAGE: {
        "name": {c.abbreviate: 0.15, c.recase: 0.04},
        "address": {c.abbreviate: 0.4},
        "postcode": {c.blank: 0.03},
        "phone": {c.restyle_phone: 0.3, c.blank: 0.08},
        "website": {c.blank: 0.4},
        "category": {c.blank: 0.03},
    },
    _GPS: {
        "name": {c.abbreviate: 0.4, c.recase: 0.08},
        "address": {c.drop_word: 0.1, c.abbreviate: 0.6, c.blank: 0.35},
        "city": {c.blank: 0.15},
        "postcode": {c.blank: 0.45},
        "phone": {c.restyle_phone: 0.3, c.blank: 0.6},
        "website": {c.blank: 0.75},
        "category": {c.blank: 0.08},
    },
}
_COPY: Rates = {
    "name": {c.typo: 0.12},
    "address": {c.typo: 0.08},
    "postcode": {c.wrong_digit: 0.03},
    "phone": {c.wrong_digit: 0.05},
}
_CHAINS = 3_000
_TRADES = entries("trades")


@dataclass(frozen=True)
class _Firm:
    brand: str
    noun: str  # What it calls itself: one of `nouns`.
    nouns: list[str]
    category: str
    is_part: bool = False  # Its brand is the name of the whole, so it never goes by that alone.

    @property
    def name(self) -> str:
        return f"{self.brand} {self.noun}"


@dataclass(frozen=True, kw_only=True)
class Venue:
    firm: _Firm
    building: Building
    position: Position
    phone: str
    website: str
    source: str
    within: str = ""  # The mall or street that some sources add to the name.
    unit: str = ""


def places(rng: Random) -> Iterator[Venue]:
    """Yield different places for ever, many of them easy to take for a neighbour."""
    chains = [_draw_firm(rng, draw_brand(rng), common(rng, "trades")) for _ in range(_CHAINS)]

    def draw_chain() -> _Firm:
        return chains[skewed_rank(rng, _CHAINS, scale=8, decay=0.6)]

    while True:
        building, luck = draw_building(rng), rng.random()
        if luck < 0.012:
            tenants = [
                draw_chain() if rng.random() < 0.4 else _draw_shop(rng, building)
                for _ in range(4 + skewed_rank(rng, 60, scale=5))
            ]
            yield from _mall(rng, building, tenants)
        elif luck < 0.09:
            yield from _landmark(rng, building)
        elif luck < 0.2:
            chain = draw_chain()
            yield _venue(rng, chain, building, within=building.street)
            if rng.random() < 0.15:
                building = building_near(rng, building, 150, 600)
                yield _venue(rng, chain, building, within=building.street)
        else:
            shop = _draw_shop(rng, building)
            yield _venue(rng, shop, building)
            if luck < 0.25:
                yield _venue(rng, _look_alike(rng, shop), building_near(rng, building, 20, 120))


def _draw_firm(rng: Random, brand: str, trade: str) -> _Firm:
    sector, category, *nouns = trade.split("/")
    return _Firm(brand, rng.choice(nouns), nouns, f"{sector} > {category}")


def _draw_shop(rng: Random, building: Building) -> _Firm:
    local = rng.random() < 0.08
    brand = f"{building.street} {SURNAMES.draw(rng)}" if local else draw_brand(rng)
    return _draw_firm(rng, brand, common(rng, "trades"))


def _look_alike(rng: Random, shop: _Firm) -> _Firm:
    """A rival of the same trade, whose name differs in one word that matters."""
    *kept, last = shop.brand.split()
    while (word := SURNAMES.draw(rng)) in last:
        pass
    return replace(shop, brand=" ".join([*kept, word]))


def _mall(rng: Random, building: Building, tenants: list[_Firm]) -> Iterator[Venue]:
    brand = f"{common(rng, 'brands')} {building.street}"
    mall = _Firm(brand, common(rng, "malls"), WORDS["malls"], "Retail > Mall")
    yield _venue(rng, mall, building)
    for unit, firm in enumerate({firm.brand: firm for firm in tenants}.values(), start=101):
        yield _venue(rng, firm, building, spread_m=25, within=mall.name, unit=f" Suite {unit}")


def _landmark(rng: Random, building: Building) -> Iterator[Venue]:
    """A whole, and often some of its parts."""
    first = rng.choice(["Central", building.street, common(rng, "brands")])
    brand = rng.choice([first, f"{first} {SURNAMES.draw(rng)}", SURNAMES.draw(rng)])
    whole = _draw_firm(rng, brand, common(rng, "landmarks"))
    yield (landmark := _venue(rng, whole, building))
    for trade in rng.sample(WORDS["parts"], rng.choice([0, 0, 1, 2])):
        part = replace(_draw_firm(rng, whole.name, trade), is_part=True)
        yield replace(_venue(rng, part, building, spread_m=40), website=landmark.website)


def _venue(
    rng: Random,
    firm: _Firm,
    building: Building,
    *,
    spread_m: float = 4,
    within: str = "",
    unit: str = "",
) -> Venue:
    east_m, north_m = step(rng, rng.random() * spread_m)
    return Venue(
        firm=firm,
        building=building,
        position=moved(building.town.centre, building.east_m + east_m, building.north_m + north_m),
        phone=draw_phone(rng, building.place),
        website=website_of(firm.name),
        source=rng.choice([_YELLOW_PAGE, _GPS]),
        within=within,
        unit=unit,
    )


def enter_place(noise: Noise, venue: Venue, again: bool) -> Record:
    """Write a place down, for the first time or `again`, most often by the other kind of source."""
    source = venue.source
    if again and noise.strikes(0.8):
        source = _GPS if source == _YELLOW_PAGE else _YELLOW_PAGE
    building = venue.building
    record = {
        "name": _name(noise, venue, again),
        "address": building.address + ("" if noise.strikes(0.4) else venue.unit),
        "city": building.place.city,
        "postcode": building.place.zip,
        "phone": venue.phone,
        "website": venue.website,
        "category": _category(noise, venue.firm.category, again),
        "source": source,
    }
    record = noise.corrupt(noise.corrupt(record, _COPY) if again else record, _ENTRY[source])
    position = _recorded(noise, venue) if source == _GPS else _geocoded(noise, venue)
    digits = 6 if source == _GPS else 5
    record["lat"], record["lon"] = (f"{d:.{digits}f}" for d in position) if position else ("", "")
    return record


def _name(noise: Noise, venue: Venue, again: bool) -> str:
    firm, name = venue.firm, venue.firm.name
    if again and noise.strikes(0.25):
        name = f"{firm.brand} {noise.rng.choice(firm.nouns)}"
    elif again and not firm.is_part and noise.strikes(0.12):
        name = firm.brand
    if venue.within and noise.strikes(0.45 if venue.unit else 0.2):
        style = noise.rng.choice(["{} {}", "{} - {}", "{} ({})", "{} at {}"])
        return style.format(name, venue.within)
    return f"The {name}" if noise.strikes(0.03) else name


def _category(noise: Noise, path: str, again: bool) -> str:
    """Sources file a place under its sector alone, under a sibling, or now and then anywhere."""
    sector = path.partition(" > ")[0]
    if noise.strikes(0.06):
        return sector
    if again and noise.strikes(0.12):
        siblings = [trade for trade in _TRADES if trade[0] == sector]
        trades = siblings if siblings and noise.rng.random() < 0.75 else _TRADES
        return " > ".join(noise.rng.choice(trades)[:2])
    return path


def _recorded(noise: Noise, venue: Venue) -> Position | None:
    if noise.strikes(0.005):
        return (0, 0)
    return _astray(noise, venue.position, usual_m=8)


def _geocoded(noise: Noise, venue: Venue) -> Position | None:
    building = venue.building
    if noise.strikes(0.06):
        return None
    if noise.strikes(0.04):
        return building.town.centre
    if noise.strikes(0.4):  # Found to the door, so a building's tenants share one point.
        return moved(building.town.centre, building.east_m, building.north_m)
    return _astray(noise, venue.position, usual_m=400 if noise.strikes(0.04) else 35)


def _astray(noise: Noise, position: Position, *, usual_m: float) -> Position:
    metres = usual_m * min(noise.level, 10) * noise.rng.lognormvariate(0, 0.7)
    return moved(position, *step(noise.rng, metres))
