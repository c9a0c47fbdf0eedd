"""What is learnt about one lidar: its rays, its noise, its footprint and its site."""
