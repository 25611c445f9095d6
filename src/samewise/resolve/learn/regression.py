"""Logistic regression, with the extensions that the learner needs."""

import numpy as np

from samewise.core.arrays import Floats, Numbers

_STEPS = 15
_STEP_SIZES = (1.0, 0.4, 0.15, 0.05, 0.01, 0.001)
_SETTLED = 0.1  # Nats gained by a step.


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


def logit(chance: Floats) -> Floats:
    """The log odds of chances that lie strictly between 0 and 1."""
    return np.asarray(np.log(chance / (1 - chance)))


def fit_logistic(
    features: Floats,
    outcomes: Floats,
    *,
    weights: Floats,
    ridge: Floats,
    signs: Numbers,
    centre: Floats | None = None,
    start: Floats | None = None,
    offset: Floats | float = 0,
    rates: tuple[float, float] = (0.0, 1.0),
) -> Floats:
    """Find the coefficients of highest penalised likelihood, by Fisher scoring.

    `features` is float32 (features, cases) and `outcomes` lie in [0, 1]. An outcome's chance runs
    from `rates[0]` to `rates[1]` along the logistic curve. `ridge` draws each coefficient toward
    `centre`, or 0, and a coefficient keeps the sign given in `signs` unless that is 0. `offset` is
    added to each case's log odds.
    """
    centre = np.zeros(len(features)) if centre is None else centre
    low, rise = rates[0], rates[1] - rates[0]

    def assess(coefficients: Floats) -> tuple[float, Floats]:
        curve = sigmoid((coefficients.astype(np.float32) @ features).astype(np.float64) + offset)
        chance = low + rise * curve
        fit = weights @ (outcomes * np.log(chance) + (1 - outcomes) * np.log1p(-chance))
        return float(fit - ridge @ (coefficients - centre) ** 2 / 2), curve

    coefficients = centre if start is None else start
    value, curve = assess(coefficients)
    for _ in range(_STEPS):
        chance, slope = low + rise * curve, rise * curve * (1 - curve)
        leverage = weights * slope / (chance * (1 - chance))
        gradient = features @ (leverage * (outcomes - chance)).astype(np.float32)
        gradient = gradient - ridge * (coefficients - centre)
        telling = np.flatnonzero(leverage * slope > 1e-4)  # The rest add next to no curvature.
        scaled = features[:, telling] * np.sqrt(leverage * slope)[telling].astype(np.float32)
        information = (scaled @ scaled.T).astype(np.float64)
        information += np.diag(ridge + 1e-5 * np.diag(information))  # Outweighs float32 rounding.
        step = _step(information, gradient, np.where(coefficients == 0, signs, 0))
        for size in _STEP_SIZES:
            trial = coefficients + size * step
            trial[trial * signs < 0] = 0
            trial_value, trial_curve = assess(trial)
            if trial_value > value:
                break
        else:
            break
        gain, value, coefficients, curve = trial_value - value, trial_value, trial, trial_curve
        if gain < _SETTLED:
            break
    return coefficients


def _step(information: Floats, gradient: Floats, bound: Numbers) -> Floats:
    """The Newton step, holding still each coefficient that it would push past its `bound`."""
    free = gradient * bound >= 0
    while True:
        step = np.zeros(len(gradient))
        step[free] = np.linalg.solve(information[np.ix_(free, free)], gradient[free])
        if not (past := step * bound < 0).any():
            return step
        free &= ~past
