"""How much too wide a sensor's outlines are, learnt from objects seen from near and far."""

SPREAD = 0.003  # rad; lidars' beams are from 2 to 15 mrad wide
NARROWEST, WIDEST = -0.001, 0.02  # rad; an outline shrinks only by its grazing beams


class Swelling:
    """`angle` times the distance is what a half width has in excess."""

    def __init__(self) -> None:
        self.angle = self.lessons = self.precision = 0.0

    def learn(self, angle: float, precision: float) -> None:
        """Takes in what one object shows. A negative precision takes that back."""
        self.lessons += precision * angle
        self.precision += precision
        self.angle = min(max(self.lessons / (self.precision + 1 / SPREAD**2), NARROWEST), WIDEST)
