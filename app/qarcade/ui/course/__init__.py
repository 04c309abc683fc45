"""The lessons: what a lesson file holds, how it is read, and how its results are judged."""
