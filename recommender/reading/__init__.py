"""Reading bibliographies: BibTeX, BibLaTeX, RIS, CSL-JSON and Zotero's CSV."""
