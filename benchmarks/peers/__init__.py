"""The same work as others would write it. Each function returns steps or updates a second."""
