"""Running agents in games: the loop, its records, and what is built on them."""
