"""Planning: finding the best policy from the rules alone, without playing a game."""
