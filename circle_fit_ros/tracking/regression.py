"""Bayesian linear regression of an object's width, with terms that are freed one at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import log
else:
    from cython.cimports.libc.math import log

# A row holds the six terms, and last the width that they should explain.
MEAN, SLOPE, OVAL_COS, OVAL_SIN, SQUARE_COS, SQUARE_SIN, WIDTH = 0, 1, 2, 3, 4, 5, 6
SIZE = 7


class Regression:
    """The weighted sums of products of rows. Every term is held at zero until it is freed."""

    def __init__(self) -> None:
        self.row = [0.0] * 7
        self.sums = [0.0] * 49
        self.log_volume = 0.0

    def clear(self) -> None:
        for cell in range(SIZE * SIZE):
            self.sums[cell] = 0
        self.log_volume = 0.0

    def assign(self, other: Regression) -> None:
        for cell in range(SIZE * SIZE):
            self.sums[cell] = other.sums[cell]
        self.log_volume = other.log_volume

    def add_row(self, weight: float) -> None:
        """Takes in `row`, whose width has a variance of one over `weight`."""
        for down in range(SIZE):
            for across in range(SIZE):
                self.sums[down * SIZE + across] += weight * self.row[down] * self.row[across]

    def scale(self, factor: float) -> None:
        """Multiplies every row's weight. No term may be free yet."""
        for cell in range(SIZE * SIZE):
            self.sums[cell] *= factor

    def at(self, down: int, across: int) -> float:
        """For two terms that are still held, their product after what the free ones explain."""
        return self.sums[down * SIZE + across]

    def free(self, term: int, spread: float) -> None:
        """Fits a term with a Gaussian prior of that standard deviation, by the sweep operator."""
        pivot = self.at(term, term) + 1 / (spread * spread)
        for across in range(SIZE):
            self.row[across] = self.at(term, across)
        self.add_row(-1 / pivot)
        for other in range(SIZE):
            share = self.row[other] / pivot
            self.sums[term * SIZE + other] = self.sums[other * SIZE + term] = share
        self.sums[term * SIZE + term] = -1 / pivot
        self.log_volume -= log(pivot * spread * spread) / 2

    def value(self, term: int) -> float:
        """A free term's posterior mean."""
        return self.at(term, WIDTH)

    def variance(self, term: int) -> float:
        """A free term's posterior variance."""
        return -self.at(term, term)

    def log_evidence(self) -> float:
        """The log of the marginal likelihood, less a constant that all choices of terms share."""
        return self.log_volume - self.at(WIDTH, WIDTH) / 2
