"""From circles to a pose: on a map of posts, or before a dock."""
