"""Climbs the likelihood from a starting guess."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from circle_fit_ros.shapes.likelihood import Cloud, Likelihood
from circle_fit_ros.shapes.noise import Noise
from circle_fit_ros.shapes.shape import Mask, Reals, Shape

MOST_ROUNDS = 60
STEPS_A_ROUND = 20  # and one for each parameter
# A round may change the scale by this factor, since its chords and pairs suit only one scale.
SCALE_CHANGE = 4.0
# In nats. A move of one standard error is worth 0.5.
NEGLIGIBLE_GAIN = 0.01


@dataclass(frozen=True)
class Estimate:
    parameters: Reals
    scale: float
    log_likelihood: float
    cloud: Cloud
    density: Reals
    converged: bool = False

    @property
    def strays(self) -> Mask:
        return self.cloud.strays(self.density)


def maximise(
    shape: Shape,
    noise: Noise,
    cloud: Cloud,
    parameters: Reals,
    scale: float,
    limits: tuple[float, float],
) -> Estimate:
    """Return the nearest maximum of the likelihood, with the scale within its limits."""
    scale, edges = float(np.clip(scale, *limits)), 0
    for _ in range(MOST_ROUNDS):
        # Chords are only ever added, or two counts could each lead to the other for ever.
        likelihood = Likelihood(shape, noise, cloud, parameters, scale, edges)
        estimate = _climb(likelihood, cloud, parameters, scale, limits)
        if estimate.converged:
            break
        parameters, scale, edges = estimate.parameters, estimate.scale, likelihood.edges
    return estimate


def _climb(
    likelihood: Likelihood,
    cloud: Cloud,
    parameters: Reals,
    scale: float,
    limits: tuple[float, float],
) -> Estimate:
    """Run a round of quasi-Newton steps, in coordinates whose unit is about one standard error."""
    stiffness, axes = np.linalg.eigh(likelihood.stiffness(parameters, scale))
    # Adding 1 bounds the steps of a parameter that hardly moves the curve.
    axes = axes / np.sqrt(np.abs(stiffness) + 1)
    scale_unit = 1 / np.sqrt(2 * len(cloud.points))
    smallest, largest = np.clip(limits, scale / SCALE_CHANGE, scale * SCALE_CHANGE)
    trail: list[Estimate] = []

    def cost(step: Reals) -> tuple[float, Reals]:
        wanted = scale * np.exp(min(scale_unit * step[-1], SCALE_CHANGE))
        trial = parameters + axes @ step[:-1], float(np.clip(wanted, smallest, largest))
        value, gradient, density = likelihood(*trial)
        trail.append(Estimate(*trial, value, cloud, density))
        held = wanted >= largest if gradient[-1] > 0 else wanted <= smallest
        slope = np.append(gradient[:-1] @ axes, 0.0 if held else gradient[-1] * scale_unit)
        return trail[0].log_likelihood - value, -slope

    # L-BFGS-B would do, but it wakes BLAS threads: five times slower on a busy machine.
    options = {"maxiter": STEPS_A_ROUND + len(parameters), "ftol": NEGLIGIBLE_GAIN / 100}
    minimize(cost, np.zeros(len(parameters) + 1), jac=True, method="SLSQP", options=options)
    best = max(trail, key=lambda estimate: estimate.log_likelihood)
    return replace(best, converged=best.log_likelihood - trail[0].log_likelihood < NEGLIGIBLE_GAIN)
