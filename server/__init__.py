"""The service and the command line. Nothing in here is a Python interface."""
