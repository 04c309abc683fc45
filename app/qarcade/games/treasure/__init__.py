"""Treasure, after msoczi/RL_treasure_hunters, and the textbook boards."""
