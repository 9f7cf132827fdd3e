"""One module for each scorer. `scorer.py` has the protocol, and `ranking.py` the table."""
