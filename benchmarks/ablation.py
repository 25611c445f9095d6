"""Take each rule out of the learner in turn, and print what the corpus loses.

A few rules are for tables that the corpus lacks, so generated ones are measured too.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from corpus import generated, overall, read_corpus

from samewise.resolve.cluster.assignment import Rivalry
from samewise.resolve.learn.priors import PRIORS

NOTICED = 0.002  # Of one set's F1.


def never(study, *_):
    return study.none


def no(*_):
    return False


def learner(name, replacement):
    return patch(f"samewise.resolve.learn.{name}", replacement)


def no_second_partners(self, *given, real=Rivalry.multiplicities):
    return real(replace(self, second_partner=0), *given)


RULES = {
    "Names alone, where nothing checks them": learner("readings.unchecked", no),
    "Names alone, where a few repeat": learner("readings.names_repeat", no),
    "Listings": learner("readings.are_listings", no),
    "The name caps loose checks": patch.object(PRIORS, "beyond_name", 100),
    "Crowds": learner("crowds.CROWD", 10**9),
    "Relevance": learner("evidence._relevance", lambda weight, *_: np.ones(len(weight))),
    "Positions at their scale": patch.object(PRIORS, "spacing", 0),
    "Values in other columns": patch.object(PRIORS, "misplaced", 0),
    "Objections": patch.object(PRIORS, "objection", 100),
    "Vague pairs": learner("cross_checks.vague", never),
    "Branches": learner("cross_checks.branches", never),
    "People move": learner("cross_checks.moved", never),
    "One building": learner("overrides.in_one_building", never),
    "Another identifier": learner("overrides.another_identifier", never),
    "Identical rows": learner("overrides.identical", never),
    "A person's own details": learner("overrides.own_details", never),
    "A new surname": learner("overrides.new_surname", never),
    "One key": learner("overrides.one_key", never),
    "Conflicts": learner("unsupervised.FIRM", 0),
    "Rounds of refitting": learner("unsupervised._ROUNDS", 0),
    "Second partners": patch.object(Rivalry, "multiplicities", no_second_partners),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", default=RULES, choices=RULES, metavar="RULE")
    args = parser.parse_args()
    cases = [*read_corpus(args.folder), *generated()]
    before = {case.name: case.score() for case in cases}
    print("| Without | Overall | Sets that fall | Sets that rise | The greatest fall |")
    print("| --- | ---: | ---: | ---: | --- |")
    for title in args.only:
        with RULES[title]:
            moves = {case.name: case.score() - before[case.name] for case in cases}
        fall, rise = (sum(way * move > NOTICED for move in moves.values()) for way in (-1, 1))
        worst = min(moves, key=moves.get)
        greatest = f"{worst} {moves[worst]:.3f}" if fall else ""
        change = overall(cases, moves)
        print(f"| {title} | {change:+.4f} | {fall} | {rise} | {greatest} |", flush=True)


if __name__ == "__main__":
    main()
