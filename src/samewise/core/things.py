"""What the rows of a table can be."""

from typing import Literal

Thing = Literal["person", "household", "organisation", "product", "work", "place", "event", "other"]

PLURALS: dict[Thing, str] = {
    "person": "people",
    "household": "households",
    "organisation": "organisations",
    "product": "products",
    "work": "works",
    "place": "places",
    "event": "events",
    "other": "things of no known sort",
}
