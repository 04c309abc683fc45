"""A user's own `state`, `reward`, `choose` and `update`: plain Python inside the compiled loop."""
