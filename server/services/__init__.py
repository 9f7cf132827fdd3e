"""What the service does. Pages, the API, jobs and commands all call these functions."""
