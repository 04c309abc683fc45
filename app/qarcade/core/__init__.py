"""What games and agents both stand on: records, settings, random numbers and compilation."""
