import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from circle_fit_ros.tracking.regression import Regression


@given(st.integers(0, 2**32), st.permutations(range(6)), st.integers(1, 6), st.integers(1, 20))
def test_it_agrees_with_the_textbook_formulas(seed, order, freed, count):
    rng, terms = np.random.default_rng(seed), order[:freed]
    rows, weights = rng.normal(size=(count, 7)), rng.uniform(0.1, 10, count)
    spreads, model = rng.uniform(0.1, 10, freed), Regression()
    for row, weight in zip(rows, weights, strict=True):
        model.row = row.tolist()
        model.add_row(weight)
    held = model.log_evidence()
    for term, spread in zip(terms, spreads, strict=True):
        model.free(term, spread)

    design, widths, noise = rows[:, terms], rows[:, 6], np.diag(1 / weights)
    covariance = np.linalg.inv(design.T * weights @ design + np.diag(spreads**-2))
    means = covariance @ design.T @ (weights * widths)
    assert [model.value(term) for term in terms] == pytest.approx(means)
    assert [model.variance(term) for term in terms] == pytest.approx(np.diag(covariance))
    gain = multivariate_normal.logpdf(widths, cov=noise + design * spreads**2 @ design.T)
    gain -= multivariate_normal.logpdf(widths, cov=noise)
    assert model.log_evidence() - held == pytest.approx(gain, abs=1e-6)
