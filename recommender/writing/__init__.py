"""Help with writing a paper: related work for a draft, and preprints since published."""
