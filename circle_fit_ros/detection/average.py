"""What the detector learns about a sensor, it learns as one of these."""

# A still sensor sees the same few things again and again, so only this many values count.
MEMORY = 400.0


class Average:
    """A weighted mean of recent values."""

    weight: float
    total: float

    def add(self, value: float, weight: float) -> None:
        kept = 1 - 1 / MEMORY
        self.weight, self.total = kept * self.weight + weight, kept * self.total + weight * value

    def given(self, usual: float, doubt: float) -> float:
        """The mean, with a normal prior."""
        return (self.total * doubt * doubt + usual) / (self.weight * doubt * doubt + 1)
