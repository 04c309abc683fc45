"""Snake, after Gualor/snake-rl and h-sinha/rl-snake-game."""
