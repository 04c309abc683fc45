"""Any Gymnasium task that publishes its transition table, as a game for the compiled loop."""
