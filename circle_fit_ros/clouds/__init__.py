"""Point clouds: read, cut into level slices, and searched for upright cylinders."""
