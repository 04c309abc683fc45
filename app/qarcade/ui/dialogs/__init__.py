"""Questions and messages that stand in front of a screen."""
