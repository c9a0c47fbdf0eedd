"""From one scan to circles. The per-beam loops are compiled from these sources."""
