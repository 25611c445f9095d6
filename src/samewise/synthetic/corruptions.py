"""The ways in which a value goes wrong. A missing value is the empty string, and stays missing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from samewise.synthetic.vocabulary import ABBREVIATIONS, NICKNAMES

Record = dict[str, str]
Corruption = Callable[[Random, str], str]
Rates = dict[str, dict[Corruption, float]]

_NEIGHBOURS = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
    for row in ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
    for at, key in enumerate(row)
}


@dataclass(frozen=True)
class Noise:
    """A source of mistakes; `level` multiplies the chance of each."""

    rng: Random
    level: float

    def strikes(self, chance: float) -> bool:
        return self.rng.random() < chance * self.level

    def corrupt(self, record: Record, rates: Rates) -> Record:
        """Return a copy in which each column has risked its corruptions, in their order."""
        copy = dict(record)
        for column, chances in rates.items():
            for corruption, chance in chances.items():
                if copy[column] and self.strikes(chance):
                    copy[column] = corruption(self.rng, copy[column])
        return copy


def typo(rng: Random, text: str) -> str:
    """Hit a neighbouring key instead or as well, drop a character, or transpose two."""
    at = rng.randrange(len(text))
    before, key, after = text[:at], text[at], text[at + 1 :]
    slip = rng.choice(_NEIGHBOURS.get(key.lower(), "aeiou"))
    slip = slip.upper() if key.isupper() else slip
    return before + rng.choice(
        [slip + after, key + slip + after, after, after[:1] + key + after[1:]]
    )


def wrong_digit(rng: Random, text: str) -> str:
    """Mistype one digit of a text that has some."""
    at = rng.choice([at for at, key in enumerate(text) if key.isdigit()])
    return text[:at] + rng.choice(_NEIGHBOURS[text[at]]) + text[at + 1 :]


def blank(rng: Random, text: str) -> str:
    return ""


def recase(rng: Random, text: str) -> str:
    return text.upper() if rng.random() < 0.7 else text.lower()


def initial(rng: Random, text: str) -> str:
    return text[0] + rng.choice(["", "."])


def nickname(rng: Random, text: str) -> str:
    return rng.choice(NICKNAMES.get(text, [text]))


def abbreviate(rng: Random, text: str) -> str:
    stop = rng.choice(["", "", "."])
    return " ".join(
        ABBREVIATIONS[word] + stop * ABBREVIATIONS[word].isalpha()
        if word in ABBREVIATIONS
        else word
        for word in text.split()
    )


def drop_word(rng: Random, text: str) -> str:
    """Leave out one word, but never the first."""
    words = text.split()
    if len(words) > 1:
        del words[rng.randrange(1, len(words))]
    return " ".join(words)


def po_box(rng: Random, text: str) -> str:
    return f"{rng.choice(['PO Box', 'P.O. Box'])} {rng.randint(1, 9_999)}"


def restyle_phone(rng: Random, text: str) -> str:
    """Write a phone number, given as 212-555-0100, another way."""
    style = rng.choice(["({}) {}-{}", "{}{}{}", "{}.{}.{}", "+1 {} {} {}"])
    return style.format(*text.split("-"))


def restyle_date(rng: Random, text: str) -> str:
    """Write a date, given as 1980-12-31, another way."""
    return rng.choice(["{1}/{2}/{0}", "{1}/{2}/{0}", "{0}/{1}/{2}"]).format(*text.split("-"))


def swap(record: Record, columns: Sequence[str]) -> None:
    """Exchange the values of two columns, in place."""
    one, other = columns
    record[one], record[other] = record[other], record[one]
