"""Gaussians, poses and the Hyper fit: what every stage shares."""
