"""Each index against all pairs, and the other ways to say what is similar."""

import random
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewise
from samewise import InputError
from samewise.measures import AffineGaps, Jaccard, Levenshtein, TfIdfCosine
from samewise.mining.baskets.reading import read_baskets
from samewise.variants import edit_index, links
from samewise.variants.finding import find_variants, harden_baskets
from samewise.variants.settings import variant_settings
from samewise.variants.thresholds import MAX_UNINDEXED

quick = settings(deadline=None, derandomize=True, max_examples=60, database=None)
thresholds = st.sampled_from([0.1, 0.4, 0.5, 2 / 3, 0.7, 0.75, 0.8, 0.9, 1.0])
costs = st.sampled_from([(3, 3, 1), (1, 1, 1), (0.5, 2, 1), (4, 1, 0.25), (2, 3, 3), (5, 2, 2)])


def similar(source, **options):
    baskets = read_baskets(source, separator="")
    variants, texts = find_variants(baskets, variant_settings(**options)), baskets.texts
    assert (variants.usual[variants.usual] == variants.usual).all()
    assert (variants.left < variants.right).all()
    moved = np.flatnonzero(variants.usual != np.arange(len(texts)))
    pairs = set(zip(variants.left.tolist(), variants.right.tolist(), strict=True))
    assert len(pairs) == len(variants.left)
    assert {tuple(sorted((item, variants.usual[item]))) for item in moved} <= pairs
    named = zip(texts[variants.left], texts[variants.right], strict=True)
    return dict(zip(named, variants.degree, strict=True))


def usual(source, **options):
    baskets = read_baskets(source)
    spellings = baskets.texts[find_variants(baskets, variant_settings(**options)).usual]
    return {a: b for a, b in zip(baskets.texts, spellings, strict=True) if a != b}


def by_all_pairs(values, measure, threshold):
    pairs = list(combinations(sorted(set(values)), 2))
    scores = measure.similarity([a for a, _ in pairs], [b for _, b in pairs])
    return {p: score for p, score in zip(pairs, scores, strict=True) if score >= threshold - 1e-9}


def relatives(seed, alphabet):
    """Strings that descend from one another by edits, so that many lie near any threshold."""
    rng = random.Random(seed)
    values = ["".join(rng.choices(alphabet, k=rng.randint(1, 30))) for _ in range(3)]
    for _ in range(40):
        text = rng.choice(values)
        at, added = rng.randint(0, len(text)), rng.choices(alphabet, k=rng.choice([0, 1, 1, 4]))
        values.append(text[:at] + "".join(added) + text[at + rng.choice([0, 1, 1, 5]) :])
    return [value for value in values if value.strip()]


@quick
@given(
    st.integers(0, 10**6), st.sampled_from(["ab", "a!bé北\0", "abcdefghijklm "]), thresholds, costs
)
def test_the_trigram_index_equals_all_pairs(seed, alphabet, threshold, costs):
    values = relatives(seed, alphabet)
    affine = AffineGaps(substitution=costs[0], opening=costs[1], extension=costs[2])
    for measure in (affine, Levenshtein()):
        found = similar([values], measure=(measure, threshold))
        assert found == pytest.approx(by_all_pairs(values, measure, threshold))


def test_the_trigram_index_loses_nothing_between_batches(monkeypatch):
    monkeypatch.setattr(edit_index, "_STRINGS_PER_BATCH", 7)
    monkeypatch.setattr(edit_index, "_CANDIDATES_PER_BATCH", 1)
    values = relatives(0, "abc")
    expected = by_all_pairs(values, AffineGaps(extension=2), 0.7)
    assert len(expected) > 100
    assert similar([values], method="softapriori") == pytest.approx(expected)


@quick
@given(
    st.lists(st.lists(st.sampled_from("aaabbcdefg"), min_size=1, max_size=12), max_size=25),
    thresholds,
)
def test_the_inverted_index_equals_all_pairs(texts, threshold):
    values = sorted({" ".join(words) for words in texts} | {"z"})
    expected = by_all_pairs(values, TfIdfCosine().fit([], [], corpus=values), threshold)
    assert similar([values], measure=("cosine", threshold)) == pytest.approx(expected)


@quick
@given(st.sets(st.integers(-20, 20), min_size=2), thresholds)
def test_sorted_neighbours_equal_all_pairs(numbers, threshold):
    span = max(numbers) - min(numbers)
    scores = {(str(a), str(b)): 1 - (b - a) / span for a, b in combinations(sorted(numbers), 2)}
    expected = {pair: score for pair, score in scores.items() if score >= threshold - 1e-9}
    found = similar(pl.DataFrame({"n": list(numbers)}), measure=f"numbers:{threshold}")
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(15))
def test_forced_and_forbidden_pairs_always_hold(seed):
    rng = random.Random(seed)
    values = sorted(set(relatives(seed, "abAB")))
    a, b, c, d, e = rng.sample(values, 5)
    records = [[value] for value in values + rng.choices(values, k=100)]
    options = {"same": [(a, b)], "apart": [(c, d), (a, e)], "synonyms": [[c, d, e], [a, c]]}
    for method in ("default", "softapriori"):
        spelt, pairs = (look(records, method=method, **options) for look in (usual, similar))
        assert spelt.get(a, a) == spelt.get(b, b) and tuple(sorted((a, b))) in pairs
        for x, y in options["apart"]:
            assert spelt.get(x, x) != spelt.get(y, y) and tuple(sorted((x, y))) not in pairs


def test_softapriori_is_the_plain_threshold_in_each_kind_of_field():
    story = "a robot who dreams of electric sheep walks through the old city at night " * 2
    table = pl.DataFrame({
        "food": ["tomatoes", "potatoes", "rice"],
        "crop": ["tomato", "corn", "oats"],
        "price": [1.0, 2.0, 10.0],
        "plot": [story, story + "alone", "something else entirely " * 6],
    })  # fmt: skip
    pairs = {("potatoes", "tomatoes"), ("1", "2"), (story, story + "alone")}
    assert similar(table, method="softapriori").keys() == pairs
    some = similar(table, method="softapriori", measure=["food=exact", "price=numbers:0.95"])
    assert some.keys() == {(story, story + "alone")}


def test_similarity_does_not_chain_and_a_usual_spelling_keeps_its_own():
    records = [["aaaa"]] * 3 + [["aaab"]] * 2 + [["aabb"]]
    assert similar(records, measure="levenshtein").keys() == {("aaaa", "aaab"), ("aaab", "aabb")}
    assert usual(records, measure="levenshtein") == {"aaab": "aaaa"}


def test_a_function_is_made_symmetric_and_any_measure_serves():
    records = [["ham", "hamburger", "graham", "red hot", "hot red"]]
    found = similar(records, measure={"item": lambda a, b: a in b})
    assert found == {("ham", "hamburger"): 1, ("graham", "ham"): 1}
    assert similar(records, measure=Jaccard()) == {("hot red", "red hot"): 1}


def test_semantic_similarity_follows_company_and_not_spelling():
    topics = [["car", "auto", "motor", "wheel"], ["cat", "kitten", "paw", "fur"]]
    rng = random.Random(0)
    records = [rng.sample(topic, 3) for topic in topics * 100]
    found = similar(records, measure="semantic:0.3")
    assert len(found) >= 8
    assert all((a in topics[0]) == (b in topics[0]) for a, b in found)


def test_synonyms_come_from_lists_or_wordnet_and_do_not_chain(tmp_path):
    (tmp_path / "own.csv").write_text("# Trains, too\ncar, auto\ncar,cable car\n")
    (tmp_path / "data.noun").write_text(
        "  1 A licence\n"
        "00000001 06 n 02 car 0 auto 0 000 | on a road\n"
        "00000002 06 n 02 cable_car 0 car 4 000 | on a rope\n"
    )
    records = [["Auto"], ["car"], ["car"], ["cable car"], ["bus"]]
    for name in ("own.csv", "data.noun"):
        found = similar(records, synonyms=f"item={tmp_path / name}")
        assert found.keys() == {("Auto", "car"), ("cable car", "car")}


def test_a_synonym_takes_its_spellings_with_it():
    records = [["ML"], ["ml"], *[["machine learning"]] * 9, ["machin learning"]]
    found = usual(records, synonyms=[["ml", "Machine Learning"]])
    assert found == dict.fromkeys(["ML", "ml", "machin learning"], "machine learning")


@pytest.mark.parametrize("method", ["default", "marlin"])
def test_a_trained_model_is_a_measure_with_its_own_threshold(method, monkeypatch):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=7)) for _ in range(80)]
    table = pl.DataFrame({"part": words[:60] + [f"{word}xx" for word in words[:60]]})
    labels = pl.DataFrame({
        "left_id": [*range(1, 61), *range(1, 60)],
        "right_id": [*range(61, 121), *range(62, 121)],
        "match": [True] * 60 + [False] * 59,
    })  # fmt: skip
    model = samewise.train(table, labels=labels, method=method).model
    fresh = pl.DataFrame({"part": words[60:] + [f"{word}xx" for word in words[60:]]})
    found = similar(fresh, model=model)
    assert len(found) >= 14 and all(b == f"{a}xx" for a, b in found)
    assert min(found.values()) >= model.threshold - 1e-6
    monkeypatch.setattr("samewise.variants.trained._MAX_IN_FULL", 10)
    assert similar(fresh, model=model) == pytest.approx(found)
    with pytest.raises(InputError, match="none is a field here"):
        similar([["tea"]], model=model)


def test_hardened_baskets_hold_each_usual_spelling_once():
    baskets = read_baskets([["Coffee", "coffee", "jam"], ["coffee"]])
    hard = harden_baskets(baskets, find_variants(baskets, variant_settings()))
    assert (hard.offsets.tolist(), hard.counts.tolist()) == ([0, 2, 3], [0, 2, 1])
    assert baskets.counts.tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "soft"}, "no method"),
        ({"measure": "jaro"}, "no measure 'jaro'"),
        ({"measure": "affine:70"}, "at most 1"),
        ({"measure": "affine:high"}, "not 'high'"),
        ({"measure": "exact:0.5"}, "no threshold"),
        ({"measure": "model"}, "needs a model"),
        ({"measure": "iten=affine"}, "Did you mean 'item'"),
        ({"measure": "item=numbers"}, "holds no numbers"),
        ({"measure": lambda a, b: 90}, "gave 90"),
        ({"same": "tea"}, "not a pair"),
        ({"same": "tea=coffee"}, "No field has both"),
        ({"same": "tea=jam", "apart": "jam=tea"}, "kept apart"),
        ({"synonyms": "absent.txt"}, "Check the path"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        similar([["tea", "jam"]], **options)


def test_work_past_a_limit_is_refused(monkeypatch):
    values = [f"v{number}" for number in range(MAX_UNINDEXED + 1)]
    with pytest.raises(InputError, match="no index"):
        similar([values], measure=Jaccard())
    with pytest.raises(InputError, match="Choose cosine"):
        similar([[value * 40 for value in values]], measure="affine")
    monkeypatch.setattr(links, "MAX_LINKS", 100)
    with pytest.raises(InputError, match="Raise the threshold"):
        similar([values[:300]], measure="levenshtein:0.5")
