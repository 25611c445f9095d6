"""A person's sex, or a title that shows it."""

from samewise.core.text.folding import plain_words
from samewise.core.text.texts import Forms, Texts
from samewise.kinds import Column, FieldType, register
from samewise.kinds.comparators import ByClass
from samewise.similarity.given_names import SEXES

_WORDS = {
    "male": "m male man masculin masculino mannlich",
    "female": "f female woman w feminin femenino weiblich",
}
_CLEAN = {word: sex for sex, words in _WORDS.items() for word in words.split()}
_CLEAN |= {title: list(_WORDS)[sex - 1] for title, sex in SEXES.items()}
_FORMS = Forms(_CLEAN)


@register
class Sex(FieldType):
    name = "sex"
    refines, things = ("text",), ("person",)
    usual_comparator = ByClass("sexes differ")

    def recognises(self, column: Column) -> bool:
        headed = column.headed(r"\b(sex[eo]?|gender|geschlecht|title|salutation|prefix|anrede)\b")
        values = column.sample.str.strip_chars(".")
        return headed and len({_CLEAN[value] for value in values if value in _CLEAN}) == len(_WORDS)

    def tidy(self, text: Texts) -> Texts:
        return plain_words(text).replace_words(_FORMS).extract("^(male|female)$")
