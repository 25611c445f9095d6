"""Let the truth answer the active learner on each set, then resolve the whole table."""

import argparse
from pathlib import Path

import numpy as np
from corpus import read_corpus

import samewise

COUNTS = (10, 20, 100)
NOTICED = 0.002  # A set with less error than this has none to remove.


def scores_of(case):
    learner, scores = samewise.ActiveLearner(*case.tables), [case.score()]
    for given in range(1, max(COUNTS) + 1):
        for left, right in learner.next_pairs().select("left_id", "right_id").rows():
            learner.answer(left, right, case.entity[left] == case.entity[right])
        if given in COUNTS:
            scores.append(case.accuracy(labels=learner.labels).f1)
    print(f"| {case.name} |", *(f"{f1:.3f} |" for f1 in scores), flush=True)
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--skip", default="autofj", metavar="PREFIX", help="of sets to leave out")
    args = parser.parse_args()
    cases = [case for case in read_corpus(args.folder) if case.family != "distinct"]
    cases = [case for case in cases if not case.name.startswith(args.skip)]
    print("| Set | No labels |", *(f"{count} answers |" for count in COUNTS))
    print("| --- |" + " ---: |" * (len(COUNTS) + 1))
    errors = 1 - np.array([scores_of(case) for case in cases])
    erring, halves = errors[:, 0] > NOTICED, np.array([case.half for case in cases])
    for title, kept in (("all", erring), *((f"half {n}", erring & (halves == n)) for n in (1, 2))):
        removed = (1 - errors[kept, 1:] / errors[kept, :1]).mean(axis=0)
        print(f"Share of the error removed, mean of the sets, {title}:", removed.round(3))
    print(
        "Of all the error together:", (1 - errors[:, 1:].sum(axis=0) / errors[:, 0].sum()).round(3)
    )
    print(
        f"The most that {COUNTS[0]} answers cost a set: {(errors[:, 1] - errors[:, 0]).max():.4f}"
    )


if __name__ == "__main__":
    main()
