"""Why a segment is not a circle. The verdict chooses among these."""

NAMES = (
    "accepted",
    "too few beams",
    "wider than max_radius allows",
    "dimmer than min_intensity",
    "outside the range limits",
    "flat",
    "corner",
    "concave",
    "irregular",
    "radius out of range",
    "beams pass through",
    "arc too short to size",
    "bump on a surface",
)

ACCEPTED, FEW_BEAMS, TOO_WIDE, TOO_DIM, OUT_OF_RANGE, IS_FLAT = 0, 1, 2, 3, 4, 5
IS_CORNER, CONCAVE, IRREGULAR, WRONG_RADIUS, SEEN_THROUGH, SHORT_ARC, BUMP = 6, 7, 8, 9, 10, 11, 12
