"""Which type each column is, and the table's values cleaned, interned and counted."""

from samewise.records.field import Field, may_be_places, place_roles, position_of, which
from samewise.records.listings import Listings
from samewise.records.records import Records
