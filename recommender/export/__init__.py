"""Writing ranked papers in formats that other programs take."""
