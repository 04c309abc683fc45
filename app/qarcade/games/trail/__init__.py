"""Trail, after LetsPlayFetch/OregonTrailMini."""
