"""What every type of field offers, and what it does unless it says otherwise."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal

import polars as pl
from numpy.typing import ArrayLike
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.core.arrays import Bools
from samewise.core.errors import InputError
from samewise.core.text.few_texts import texts_of
from samewise.core.text.folding import MAX_CHARACTERS, folded, short_forms, trimmed
from samewise.core.text.texts import Texts
from samewise.geo.place_attributes import place_synonyms
from samewise.kinds.comparators import BySimilarity, ByWords, Comparator

if TYPE_CHECKING:
    from samewise.kinds.column import Column

Sharing = Literal["one", "site", "many"]


class FieldType:
    """One kind of value. As it stands, it is cleaned and compared as plain text.

    A type of your own sets `name` and any of the behaviours, overrides any of `clean`, `compare`
    and `recognises`, and is passed to `register`.
    """

    name: ClassVar[str]

    # What a value says about the thing that has it.
    shared_by: ClassVar[Sharing] = "many"  # How many things have one value.
    exclusive: ClassVar[bool] = False  # A thing has only one.
    lasting: ClassVar[bool] = False  # It stays the same when its thing moves.
    defining: ClassVar[bool] = False  # It says which thing a row is.
    personal: ClassVar[bool] = False  # It is a person's own.
    issued: ClassVar[bool] = False  # It was given to the thing to tell it from all others.
    names: ClassVar[bool] = False  # It is what the thing is called,
    classifies: ClassVar[bool] = False  # or the sort of thing that it is,
    contact: ClassVar[bool] = False  # or a way to reach it,
    postal: ClassVar[bool] = False  # or its street and house,
    spatial: ClassVar[bool] = False  # or its point on the globe, which has no text.

    # The form of a value.
    compared: ClassVar[bool] = True
    wordy: ClassVar[bool] = False  # It is words that a person chose,
    prose: ClassVar[bool] = False  # and so many that they would drown the other fields.
    advertises: ClassVar[bool] = False  # If long, it is mostly a seller's words around a few codes.
    dates: ClassVar[bool] = False  # It is a day or a year.
    order: ClassVar[Literal["text", "number"] | None] = None  # How values sort, if near is alike.
    usual_comparator: ClassVar[Comparator] = ByWords()

    # Guessing.
    guess_order: ClassVar[int] = 1  # A column is of the lowest type that recognises it.
    precedence: ClassVar[int] = 0  # Paired columns of two types are compared as the lower.
    distinctive: ClassVar[bool] = True  # Two tables' columns of this type are likely a pair.
    may_number_rows: ClassVar[bool] = False  # A column of it may be only its table's own key.

    # A type that `refines` others is guessed only in their place, once the thing is known.
    refines: ClassVar[tuple[str, ...]] = ()
    things: ClassVar[tuple[str, ...]] = ()

    def refines_all(self, sides: "list[Column]", thing: str) -> bool:
        """Whether to take a field for this type, given its cells in each table."""
        return all(len(column.sample) and self.recognises(column) for column in sides)

    def recognises(self, column: "Column") -> bool:
        """Whether to take a column for this type when the config does not say."""
        return False

    def clean(self, cells: pl.Series) -> pl.Series:
        """Give the text that is compared for each cell, or null for one that says nothing.

        The cells are text, and none is blank. Each result must follow from its own cell alone.
        """
        return self.read(texts_of(cells))[0].to_series()

    def compare(self, left: pl.Series, right: pl.Series) -> ArrayLike:
        """Give how alike each two clean, unequal values are, from 0 to 1 and either way round."""
        return cpdist(left.to_list(), right.to_list(), scorer=OSA.normalized_similarity)

    def tidy(self, text: Texts) -> Texts:
        """The built-in types' cleaning of folded text, which is quick for one cell too."""
        return trimmed(text).replace_words(short_forms(1))

    def read(
        self, cells: Texts, usual: bool | None = None, firm: bool = True
    ) -> tuple[Texts, bool | None]:
        """As `tidy`, from the cells. Also which of two ways to write a value is the usual one.

        That is as most cells show. A given `usual` overrules them if it is `firm`, and otherwise
        only breaks a tie.
        """
        return self.tidy(folded(cells)), usual

    def cleaned(
        self, cells: Texts, usual: bool | None = None, *, firm: bool = True, places: bool = False
    ) -> tuple[Texts, bool | None]:
        """As `read`, or by this type's own `clean`, in a table that may be of `places`."""
        if type(self).clean is FieldType.clean:
            values, usual = self.read(cells, usual, firm)
        else:
            values = self._own_cleaning(cells)
        if places and (self.names or self.classifies):
            values = values.replace_words(place_synonyms())
        return values.blank("^$"), usual

    def _own_cleaning(self, cells: Texts) -> Texts:
        filled = pl.Series(folded(cells).contains("(?s)."))
        given = cells.head(MAX_CHARACTERS).to_series().filter(filled)
        values = pl.Series(self.clean(given) if len(given) else given)
        if len(values) != len(given) or (values.count() and values.dtype != pl.String):
            raise InputError(f"The `clean` of {self.name!r} must give text or null for each cell.")
        every = given.clear(len(cells)).scatter(filled.arg_true(), values.cast(pl.String))
        return texts_of(every).sub_all(r"[\s\p{Cc}]+", " ").strip()

    def defines(self, headers: str) -> bool:
        """Whether the columns with these `headers`, in lower case, say which thing a row is."""
        return self.defining

    @cached_property
    def comparator(self) -> Comparator:
        own = type(self).compare is not FieldType.compare
        return BySimilarity(self.name, self.compare) if own else self.usual_comparator

    @property
    def locates(self) -> bool:
        return self.postal or self.spatial

    @property
    def identifying(self) -> bool:
        """Whether unrelated things seldom share a value, so that a very common one is a filler."""
        return self.shared_by != "many" or self.lasting


def either_way(
    yes: Bools, no: Bools, usual: bool | None, firm: bool, default: bool
) -> tuple[Bools, bool]:
    """Choose between two readings: as the cell itself shows, or else as is usual in the column."""
    if usual is None or not firm:
        tie = default if usual is None else usual
        usual = tie if yes.sum() == no.sum() else bool(yes.sum() > no.sum())
    return yes | ~no if usual else yes & ~no, usual
