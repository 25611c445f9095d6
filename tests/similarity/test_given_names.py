import pytest

from samewise.core.text.few_texts import texts_of
from samewise.similarity.given_names import differ, read_given


@pytest.mark.parametrize("copies", [1, 400])  # Each engine of `Texts`.
@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("jason lund", "laura lund", True),
        ("lund peter", "dr laura lund", True),
        ("adaeze okafor", "chinedu okafor", True),
        ("t lund", "laura lund", True),
        ("w lund", "bill lund", False),
        ("peggy lund", "margaret lund", False),
        ("jsck lund", "john lund", False),
        ("katharina lund", "katarzyna lund", False),
        ("john and laura lund", "laura lund", False),
        ("sir", "walter", False),
        ("明", "ming", False),
    ],
)
def test_given_names_differ_only_if_they_cannot_be_one(one, other, expected, copies):
    given = read_given(texts_of([one, other] * copies))
    assert differ(given[:2], given[1::-1]).tolist() == [expected] * 2
