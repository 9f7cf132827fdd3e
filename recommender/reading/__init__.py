"""Reading bibliographies. `formats.py` lists the modules that each read one format."""
