"""The explanations of a segment. Each reads a segment and a sensor model, and writes one Fit."""
