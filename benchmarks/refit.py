"""Fit the learner's priors on the first half of the corpus, and confirm them on the second.

survey, link, dedupe  the weights of names alone, by the log loss of the product's probabilities.
                      Each list is fitted as it is, with partners taken away, stacked, with no
                      duplicates, and with planted ones.
listing               the weights of sellers' titles, by F1. These sets are too few to halve.
numbers               every other prior, by F1. A step is taken only if several sets gain.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from corpus import (
    a_share,
    generated,
    mistyped,
    mostly_equal,
    one_row_each,
    overall,
    planted,
    read_corpus,
    repeated,
    stacked,
    without_partners,
)
from scipy.optimize import minimize

from samewise.resolve.cluster.assignment import assign
from samewise.resolve.compare.comparison import compare
from samewise.resolve.compare.features import feature_signs, pair_features
from samewise.resolve.compare.field_profile import profile_fields
from samewise.resolve.config import Config
from samewise.resolve.job import dedupe_job, link_job
from samewise.resolve.learn.by_name import name_weights, survey, weights_of
from samewise.resolve.learn.conflicts import FIRM
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.priors import FILE, PRIORS
from samewise.resolve.learn.readings import LISTING_WORDS
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.sample import Sample
from samewise.resolve.run import prepare

RIDGE = 0.002
SMALLEST = 150  # A table of fewer rows counts as if it had so many.
HOPELESS = -8  # Log odds, under the weights that the fit starts from.
SIGNS = {"equal": 1, "slips": 0, "real": 1, "decoy": -1, "size": 0}  # Of a table's shares.
NAMED = ("organisations", "places")  # Their names are a dirty list too.
STEPS = (0.7, 1.4)  # What a search multiplies each number by.
MIN_GAIN, MIN_GAINERS = 0.001, 2
PARTS = ["survey", "link", "dedupe", "listing", "numbers"]
SURE = 1e-3  # Some of any truth is wrong, so no probability is taken as nearer to 0 or 1.


class Table:
    """All that the loss needs of a case."""

    def __init__(self, case, weight=1.0):
        config = Config()
        job = (
            link_job(*case.tables, config, None)
            if case.link
            else dedupe_job(case.tables, config, None)
        )
        prepared = prepare(job)
        self.link, self.records, pairs = case.link, prepared.records, prepared.candidates
        records, profile = self.records, profile_fields(prepared.records, people=job.people)
        self.at, self.words = profile.name, profile.words[profile.name]
        compared = compare(records, pairs)
        features = pair_features(records, pairs, compared, (None,) * len(records.fields))
        kept = weights_of(records.fields, self.at, PRIORS.survey) @ features > HOPELESS
        pairs, self.features = pairs[kept], features[:, kept]
        self.firm = FIRM * compared.conflicts[self.at, kept]
        sample = Sample(pairs, len(pairs), np.ones(len(pairs) + 1), records.sizes)
        self.figures = survey(records, sample, self.features, self.at, np.ones(len(pairs), bool))
        self.pairs = pairs
        entity = case.numbered()[records.first_row]
        self.match = entity[pairs.left] == entity[pairs.right]
        doubtful = min(filter(None, records.sizes)) - compared.equal[self.at].sum() * self.link
        self.weight = weight / max(doubtful, SMALLEST)

    def probability(self, prior):
        records, pairs = self.records, self.pairs
        weights = name_weights(records.fields, self.at, prior, self.figures)
        log_odds = weights @ self.features + self.firm
        if not self.link:
            return sigmoid(log_odds)
        scorer = LinearScorer(spellings=(), weights=weights, by_name=True)
        rivalry = scorer.rivalry(records.fields, people=False)
        found = rivalry.multiplicities(pairs, log_odds, records.sizes)
        return assign(pairs, log_odds, found, records.sizes)


def names_only(case):
    fields = dedupe_job(case.tables, Config(), None).fields
    name = next(field.columns[0] for field in fields if field.type.names)
    return replace(case, tables=[case.tables[0].select("id", name)])


def with_partners(case):
    left, right = map(case.entities, case.tables)
    shared = left.filter(left.is_in(right.implode())).implode()
    return replace(case, tables=[t.filter(case.entities(t).is_in(shared)) for t in case.tables])


def fit(prior, tables):
    """Change in place the weights in `prior`."""
    tables = [table for table in tables if len(table.match)]
    signs = feature_signs(tables[0].records.fields)
    signs = {name.rpartition(".")[2]: sign for name, sign in signs.items()}
    bounds = {1: (0, None), -1: (None, 0), 0: (None, None)}
    weighs = np.array([name != "constant" for name in prior])

    def loss(numbers):
        prior.update(zip(prior, numbers.tolist(), strict=True))
        total = 0.0
        for table in tables:
            chance = SURE + (1 - 2 * SURE) * table.probability(prior)
            total -= table.weight * np.log(np.where(table.match, chance, 1 - chance)).sum()
        return total + RIDGE * numbers[weighs] @ numbers[weighs]

    limits = [bounds[signs[name] if name in signs else SIGNS[name.split("*")[1]]] for name in prior]
    options = {"eps": 1e-2, "maxiter": 40, "ftol": 3e-5}
    found = minimize(loss, list(prior.values()), method="L-BFGS-B", bounds=limits, options=options)
    print(f"Loss {loss(found.x.round(2)):.3f}: {prior}")


def search(numbers, cases):
    """Scale each of the `numbers` in turn, in place, and keep what raises the mean score."""
    best = np.array([case.score() for case in cases])
    for name in [name for name, value in numbers.items() if isinstance(value, float) and value]:
        for step in STEPS:
            before, numbers[name] = numbers[name], round(numbers[name] * step, 2)
            gains = np.array([case.score() for case in cases]) - best
            if gains.mean() > MIN_GAIN and (gains > MIN_GAIN).sum() >= MIN_GAINERS:
                print(f"{name}: {before} to {numbers[name]} gains {gains.mean():.4f}", flush=True)
                best += gains
                break
            numbers[name] = before


def link_tables(links):
    for case in links:
        halved, emptied = (without_partners(case, every) for every in (2, 1))
        yield from (Table(case), Table(halved, 0.6))
        yield from (Table(mistyped(case, *counts), 0.2) for counts in ((100, 100), (200, 20)))
        if max(map(len, case.tables)) < 3000:
            yield Table(mostly_equal(halved), 0.6)
        if all(map(len, emptied.tables)):
            yield Table(emptied, 0.2)


def dedupe_tables(lone, named):
    yield from (Table(a_share(case, every), 1.5) for case in named for every in (1, 4, 16))
    for case in lone:
        if case.link:
            yield from (Table(stacked(with_partners(case)), 0.3), Table(stacked(case), 0.3))
        yield from (Table(one_row_each(case), 1.5), Table(repeated(planted(case, 100, 0)), 0.2))
        yield from (Table(planted(case, rows, 0.4), 3) for rows in (4, 12))
        for rows, copies in ((None, 0.1), (400, 0.3), (60, 3)):
            yield Table(planted(case, rows, copies), 0.5)


def report(title, corpus):
    scores = {case.name: case.score() for case in corpus}
    halves = (overall([case for case in corpus if case.half == half], scores) for half in (1, 2))
    print("{}: {:.4f} on the first half, {:.4f} on the second.".format(title, *halves), flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--write", action="store_true", help="replace the product's priors")
    args = parser.parse_args()
    corpus = list(read_corpus(args.folder))
    first = [case for case in corpus if case.half == 1]
    lone = [case for case in first if all(table.width == 2 for table in case.tables)]
    lone = [case for case in lone if Table(case).words < LISTING_WORDS]
    report("Before", corpus)
    for part in ("survey", "link"):
        if part in args.only:
            fit(getattr(PRIORS, part), link_tables(case for case in lone if case.link))
    if "dedupe" in args.only:
        named = [names_only(case) for case in first if case.family in NAMED and not case.link]
        fit(PRIORS.dedupe, dedupe_tables(lone, named))
    if "listing" in args.only:
        products = [case for case in corpus if case.family == "products"]
        alone = [replace(one_row_each(case), family="distinct") for case in products]
        search(PRIORS.listing, [case for case in products if not case.link] + alone)
    if "numbers" in args.only:
        search(vars(PRIORS), [*(case for case in first if case.tables[0].width > 2), *generated()])
    report("After", corpus)
    if args.write:
        FILE.write_text(json.dumps(asdict(PRIORS), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
