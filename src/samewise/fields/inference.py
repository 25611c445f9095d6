"""Guess what kind of value a column holds, from its header and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from samewise.fields.cleaning import MONTHS, fold, header_words
from samewise.fields.field import Field, Kind
from samewise.fields.vocabulary import given_names
from samewise.tables import as_text

SAMPLE_SIZE = 2000
_FEW_SOURCES = 5

_HEADERS = {
    "key": r"\b(id|key|pk|index|idx|row|rowid|uuid|guid|no|nr|num|number|unnamed|ref)\b|^$",
    "lasting number": (
        r"phone|\b(house|street|flat|apt|unit|part|model|social|soc|ssn|passport|licen[cs]e|tax|vat"
        r"|national|nhs|zip|postal|isbn|ean|upc)\b"
    ),
    "source": (
        r"^((data|record|row) )?(source|src|provenance|file|batch|dataset)"
        r"( ?(name|file|system|table|dataset))?$"
    ),
    "bookkeeping": (
        r"^(source|src|file|batch|dataset) ?id$|^(samewise )*(cluster id|confidence)$"
        r"|^(samewise )+source$"
        r"|\b(created|updated|modified|imported|ingested|loaded|scraped|inserted)"
        r"( (at|on|by|date|time|timestamp|ts|dt|utc))*$"
    ),
    "phone": r"phone|\b(tel|fax|mobile|cell|telefono?)\b|电话|電話|手机|전화",
    "date": r"date|\b(dob|born|birthday|datum|fecha)\b|birth$|日期",
    "year": r"\b(year|yr|yob|jahr|ano|annee)\b|年",
    "code": r"zip|post ?code|postal|\b(id|code|ssn|sku|isbn|ean|upc|plz|no|nr|num|number)\b",
    "address": r"addr|street|\b(adresse|strasse|direccion|adres|indirizzo)\b|地址|住所|주소",
    "category": r"[ck]ategor|\b(amenity|cuisine)\b|^((place|poi|business) )?types?$|类别|分类",
    "name": (
        r"names?\b|^(first|last|given|family)$|\b(title|titel|titre|titulo|nom|prenom|nombre"
        r"|apellidos?|nome|cognome|naam|imya|familiya|nazvanie)\b|名|姓|이름|الاسم"
    ),
    "other's name": (
        r"\b(city|town|state|country|county|region|district|place|categor|type|brand|job|program"
        r"|parent|father|mother|spouse|user|middle|maiden|nick|artist|album|author|manufacturer"
        r"|publisher|journal|department|manager)"
    ),
}
_MONTH = f"({'|'.join(MONTHS)})[a-z]*"
_DATE = (
    r"^([a-z]{3,9},? )?(\d{4}[-/.年년] ?\d\d?[-/.月월] ?\d\d?[.日일]?"
    r"|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|(1[89]|20)\d\d[01]\d[0-3]\d"
    rf"|\d\d?\w{{0,2}}\W*{_MONTH}\W*\d{{2,4}}|{_MONTH}\W+\d\d?\w{{0,2}}\W+\d{{4}})([t ]\d\d?:.*)?$"
)
_NUMBER = (
    r"^\W*(\p{Sc}|usd|eur|gbp)? ?-?\d+([,' ]\d{3}|\.\d{3})*([.,]\d+)? ?(\p{Sc}|%|usd|eur|gbp)?\W*$"
)
_HONORIFIC = r"^(mr|mrs|ms|miss|mx|dr|prof|sir|rev|herr|frau|m|mme|sr|sra)\.?$"
_STREET = r"\b(st|street|rd|road|ave|avenue|blvd|lane|ln|drive|dr|way|court|place|box|rue|via)\b"


@dataclass(frozen=True)
class Column:
    """A column's header and cells, with the statistics that guesses are made from."""

    name: str
    cells: pl.Series

    @classmethod
    def of(cls, table: pl.DataFrame, name: str) -> "Column":
        cells = as_text(table[name]).alias("cell").drop_nulls()
        return cls(name, cells.filter(cells != ""))

    @cached_property
    def distinct(self) -> pl.Series:
        return self.cells.unique()

    @cached_property
    def sample(self) -> pl.Series:
        """Distinct folded values, picked by their hashes so that row order plays no part."""
        frame = self.distinct.to_frame("cell")
        return fold(frame.bottom_k(SAMPLE_SIZE, by=pl.col("cell").hash(0))["cell"]).drop_nulls()

    @cached_property
    def words(self) -> float:
        """The mean number of words in a value."""
        return float(self.sample.str.count_matches(r"\S+").sum()) / len(self.sample)

    @cached_property
    def pieces(self) -> Counter[str]:
        """How often each word, cut to four characters at most, occurs in the sample."""
        pieces = self.sample.str.slice(0, 200).str.extract_all(r"\p{Han}|[\p{L}\p{M}]{1,4}|\d{1,4}")
        return Counter(pieces.explode().drop_nulls().to_list())

    def share(self, pattern: str) -> float:
        return float(self.sample.str.contains(pattern).sum()) / len(self.sample)

    def headed(self, topic: str) -> bool:
        return re.search(_HEADERS[topic], " ".join(header_words(self.name))) is not None

    @cached_property
    def kind(self) -> Kind:
        if self.sample.is_empty() or self._is_provenance() or self._counts_rows():
            return Kind.IGNORE
        return self._formatted_kind() or self._wordy_kind()

    def _is_provenance(self) -> bool:
        """Whether the cells say where or when a row was entered. Sources are few beside rows."""
        few = len(self.distinct) <= max(_FEW_SOURCES, len(self.cells) ** 0.5)
        source = self.headed("source") or self.share(r"\.(csv|tsv|xlsx?|json|parquet)$") > 0.9
        return self.headed("bookkeeping") or (source and few)

    def _counts_rows(self) -> bool:
        """Whether the cells are distinct serial numbers, perhaps behind a prefix."""
        rows = len(self.cells)
        if len(self.distinct) < rows or self.share(r"^[^\d\s]{0,8}\d{1,15}$") < 1:
            return False
        serial = _last_numbers(self.cells)
        if len(serial) < rows:  # Some are padded, or are in another script's digits.
            serial = _last_numbers(fold(self.cells))
        dense = serial.to_numpy().max() - serial.to_numpy().min() < 2 * rows
        unexplained = rows > 20 and not (self.headed("name") or self.headed("year"))
        counter = self.headed("key") or unexplained
        return bool(dense) and counter and not self.headed("lasting number")

    def _formatted_kind(self) -> Kind | None:
        if self.share(r"^\S+@\S+\.\S+$") > 0.6:
            return Kind.EMAIL
        if self.share(r"^(https?://|www\.)|^[\w.-]+\.(com|org|net|edu|gov|io)(/|$)") > 0.6:
            return Kind.URL
        if self.headed("phone") and self.share(r"(\d\W{0,2}){6}") > 0.5:
            return Kind.PHONE
        if self.share(_DATE) > (0.5 if self.headed("date") else 0.8):
            return Kind.DATE
        if self.headed("year") and self.share(r"^\D*(\d\d|[12]\d{3})\D*$") > 0.5:
            return Kind.DATE
        if self.share(r"^(\+\d[\d ().-]{8,}|\(?\d{3}[) ./-]+\d{3}[ .-]\d{4})$") > 0.6:
            return Kind.PHONE
        digits = self.share(r"\d")
        if self.headed("code") and digits > 0.5 and self.words < 2.5:
            return Kind.CODE
        if self.share(_NUMBER) > 0.9:
            return Kind.CODE if self.share(r"^\d{5,}$") > 0.9 else Kind.NUMBER
        if digits > 0.8 and self.words < 2.2 and self.share(r"\b\p{L}{4,}\b") < 0.3:
            named = self.headed("name") or self.headed("address")
            return None if named or self.share(r"\p{Han}") > 0.3 else Kind.CODE
        return None

    def _wordy_kind(self) -> Kind:
        if self.headed("address") or self.share(rf"^\d+\w? .*{_STREET}") > 0.5:
            return Kind.ADDRESS
        if self.headed("category"):
            return Kind.CATEGORY
        if self.headed("name") and not self.headed("other's name"):
            return Kind.TEXT if self.share(_HONORIFIC) > 0.5 else Kind.NAME
        if self.words > 20:
            return Kind.LONG_TEXT
        first_words = self.sample.str.extract(r"^(\w+)")
        if self.words < 3 and first_words.is_in(list(given_names())).sum() > 0.2 * len(self.sample):
            return Kind.TEXT if self.headed("other's name") else Kind.NAME
        return Kind.TEXT

    def is_row_key(self) -> bool:
        """Whether this is an identifier that no two rows share, so that it cannot join any."""
        unique = len(self.distinct) == len(self.cells)
        uuid = r"^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$"
        plain = self.kind in (Kind.CODE, Kind.NUMBER)
        keyed = self.headed("key") and not self.headed("lasting number")
        return unique and plain and (keyed or self.share(uuid) > 0.9)


def _last_numbers(cells: pl.Series) -> pl.Series:
    return cells.str.extract(r"(\d+)$").cast(pl.Int64, strict=False).drop_nulls()


def infer_fields(table: pl.DataFrame, names: Sequence[str]) -> list[Field]:
    """Give one field for each of the named columns of a table that is to be deduplicated."""
    columns = [Column.of(table, name) for name in names]
    kinds = [Kind.IGNORE if column.is_row_key() else column.kind for column in columns]
    return [Field(kind=kind, columns=(name,)) for kind, name in zip(kinds, names, strict=True)]
