"""Words drawn with lifelike frequencies: a few very common, then a long tail of invented ones."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from random import Random

_FILE = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))

ABBREVIATIONS: dict[str, str] = _FILE["abbreviations"]
WORDS: dict[str, list[str]] = {
    name: [word.replace("_", " ") for word in text.split()] for name, text in _FILE["lists"].items()
}


def entries(name: str) -> list[list[str]]:
    """Return a list whose entries have parts, each split into them."""
    return [entry.split("/") for entry in WORDS[name]]


def skewed_rank(rng: Random, count: int, *, scale: float, decay: float = 1.0) -> int:
    """Draw from `range(count)` by a power law. Rank 0 has about `decay / scale` of the draws."""
    return int(scale * (rng.paretovariate(decay) - 1)) % count


def common(rng: Random, name: str) -> str:
    """Draw from a list, the early words most often."""
    words = WORDS[name]
    return words[skewed_rank(rng, len(words), scale=len(words) / 4)]


def invented_word(number: int, endings: str) -> str:
    """Spell `number` as a pronounceable word that closes with one of the list `endings`."""
    rest, start = divmod(number, len(WORDS["starts"]))
    rest, ending = divmod(rest, len(WORDS[endings]))
    word = WORDS["starts"][start]
    while rest:
        rest, syllable = divmod(rest - 1, len(WORDS["syllables"]))
        word += WORDS["syllables"][syllable]
    # Shifting by the start keeps the commonest words from all ending alike.
    return word + WORDS[endings][(ending + start) % len(WORDS[endings])]


@dataclass(frozen=True, kw_only=True)
class Pool:
    """`count` words: those in `listed`, then invented ones from number `first_invented` on."""

    listed: list[str]
    endings: str
    count: int
    scale: float
    decay: float
    first_invented: int = 0

    def draw(self, rng: Random) -> str:
        return self.word(skewed_rank(rng, self.count, scale=self.scale, decay=self.decay))

    def word(self, rank: int) -> str:
        if rank < len(self.listed):
            return self.listed[rank]
        return invented_word(rank - len(self.listed) + self.first_invented, self.endings)


NICKNAMES = {name: short for name, *short in entries("female") + entries("male") if short}
GIVEN_NAMES = [
    Pool(
        listed=[name for name, *_ in entries(sex)],
        endings="given_endings",
        count=8_000,
        scale=40,
        decay=1.0,
        first_invented=first_invented,
    )
    for sex, first_invented in (("female", 0), ("male", 400))
]
SURNAMES = Pool(
    listed=WORDS["surnames"], endings="family_endings", count=200_000, scale=30, decay=0.3
)
STREETS = Pool(listed=WORDS["streets"], endings="family_endings", count=20_000, scale=20, decay=0.4)
TOPICS = Pool(listed=WORDS["topics"], endings="given_endings", count=20_000, scale=40, decay=1.2)
