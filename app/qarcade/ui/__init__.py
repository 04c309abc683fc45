"""The window. It sends jobs to the worker and draws copies; it never touches a live run."""
