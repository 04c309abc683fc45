"""Drawing and controls that know nothing of games."""
