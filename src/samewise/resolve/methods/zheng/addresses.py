"""Parse addresses into the steps of a path through a city."""

import polars as pl

from samewise.core.text.folding import fold, standardised

# Canada, Britain, Japan and Brazil, then any five or six digits after the start.
_POSTCODE = (
    r"\b(?<code>[a-z]\d[a-z] ?\d[a-z]\d|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|\d{3}-\d{4}|\d{5}-\d{3})\b"
    r"|(?<before>[^#-])[ ,(]s?(?<digits>\d{5,6})(-\d{4})?\b"
)
_UNIT = r"#\s?[\w/-]+|\b(unit|suite|ste|apt|floor|level)\.? ?\w?\d[\w/-]*|\p{Han}{2}街道"
_NAME = r"(\p{L}+|\d+(st|nd|rd|th))"
_LAST = "st|rd|ave|blvd|ln|dr|way|ct|cres|cir|hwy|pkwy|pl|sq|ter|quay|walk|close|link|loop"
_FIRST = "rue|via|viale|calle|avenida|rua|jalan|jln|lorong|ulitsa|ul"
_CHINESE = r"(?<street>(\p{Han} ){2}(路|街|巷|大 道))"
_LAYOUTS = (  # Of a clean address, the surest first.
    rf"\b(?<number>\d+)[a-z]? (?<street>({_NAME} ){{1,4}}?({_LAST}))\b",
    rf"{_CHINESE} (?<number>\d+)",
    rf"(\b(?<number>\d+)[a-z]? )(?<street>({_FIRST})( \p{{L}}+){{1,3}})",
    rf"^(?<street>({_NAME} ){{1,4}}?({_LAST}))\b( (?<number>\d+)\b)?",
    rf"{_CHINESE}(?<number>)",
    r"^(?<number>\d+)[a-z]? (?<street>\p{L}+( \p{L}+)?)",
    r"^(?<street>[\p{L}\p{M} ]+) (?<number>\d+)",
)


def parse_addresses(addresses: pl.Series, postcodes: pl.Series) -> pl.DataFrame:
    """Each area, postcode, street and number, or null. `postcodes` are from a column.

    >>> parse_addresses(pl.Series(["79 Beaver Street, NY 10005-2812"]), pl.Series([""])).row(0)
    ('100', '10005', 'beaver st', '79')
    """
    text = fold(addresses).str.replace_all(_UNIT, " ")
    given, written = (_postcode(cells) for cells in ("in " + fold(postcodes), text))
    given = given.fill_null(fold(postcodes))
    postcode = given.fill_null(written).str.replace_all(r"\.0$|\W", "").replace("", None)
    text = text.str.replace(_POSTCODE, "$before ").str.replace_all(r"(\d)-\d+\b", "$1")
    words = standardised(text)
    found = [words.str.extract_groups(layout) for layout in _LAYOUTS]
    street, number = (
        pl.coalesce(
            pl.when(own.struct["street"].is_not_null()).then(own.struct[part].fill_null(""))
            for own in found
        ).replace("", None)
        for part in ("street", "number")
    )
    area = postcode.str.replace(r"^(.{2,})\d[a-z].$|^(\d{3})\d\d$|^(.{2,})...$", "$1$2$3")
    return pl.select(area=area, postcode=postcode, street=street, number=number)


def _postcode(text: pl.Series) -> pl.Series:
    found = text.str.extract_groups(_POSTCODE)
    return found.struct["code"].fill_null(found.struct["digits"])
