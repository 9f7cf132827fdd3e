"""Suggesting sources from where a library's entries were published. It makes no request.

The patterns of venues are model-written. Each matches from the start of a word, in a name that is
lower case and without punctuation, so a stem such as "neurosci" also finds "Nat. Neurosci.".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from recommender.identifiers import find_issn, identifier_of
from recommender.identity import words
from recommender.paper import Paper
from seeds.arxiv_categories import CATEGORIES

# The preprint category of each field. The first match counts, so narrow patterns come first.
_FIELDS = {
    "arxiv:astro-ph": r"astrophys|astronom|astron\b|cosmol|icarus|mon\w* not|"
    r"(apj[ls]?|mnras|aap|araa|pas[pj]|jcap)\b|^(aj|a a)$",
    "arxiv:cs.CL": r"comput\w* ling|natural language|language resources|"
    r"(t?acl|naacl|eacl|emnlp|coling|lrec|conll)\b",
    "arxiv:cs.CV": r"comput\w* vis(ion)?\b|pattern (anal|recog)|machine vision|image process|"
    r"(cvpr|iccv|eccv|wacv|bmvc|t?pami|ijcv)\b",
    "arxiv:cs.RO": r"robot|(icra|iros|corl|ijrr)\b",
    "arxiv:cs.LG": r"mach\w* learn|neural (inf|netw|comput)|neurocomput|learning (repres|theory)|"
    r"intelligence and statistics|data mining|(icml|iclr|neurips|nips|[jt]mlr|aistats|ijcnn|kdd)",
    "arxiv:cs.NE": r"evol\w* comput|genetic (prog|alg)|artificial life|gecco",
    "arxiv:cs.AI": r"artif\w* intell|(aaai|ijcai|jair|uai)\b",
    "arxiv:cs.HC": r"hum\w* comput|comput\w* hum\w* interact|human factors|usability|accessib|"
    r"user interface|cooperative work|(chi|sigchi|hci|uist|cscw|tochi)\b",
    "arxiv:cs.SE": r"softw\w* (eng|test|maint)|(icse|fse)\b",
    "arxiv:cs.PL": r"program\w* lang|functional programming|(popl|pldi|oopsla|icfp)\b",
    "arxiv:cs.CR": r"crypto|security and privacy|(comput|inf|usenix|communications)\w* secur|"
    r"information forensics|ndss",
    "arxiv:cs.IR": r"inf\w* retr|recommender|(sigir|recsys|wsdm|cikm)\b",
    "arxiv:cs.DB": r"database|management of data|(p?vldb|sigmod|icde)\b",
    "arxiv:cs.DC": r"(parallel|distrib\w*) (comput|syst|process)|operating systems|"
    r"supercomput|(osdi|sosp|eurosys)\b",
    "arxiv:cs.NI": r"networking|comput\w* netw|(sigcomm|infocom|nsdi|mobicom)\b",
    "arxiv:cs.AR": r"comput\w* archit|microarchit|(isca|asplos|hpca)\b",
    "arxiv:cs.GR": r"(comput\w*|on|trans) graph|siggraph",
    "arxiv:cs.DS": r"discrete algorithms|theory of computing|algorithmica|(stoc|focs|soda)\b",
    "arxiv:cs.IT": r"inf\w* theory|isit\b",
    "arxiv:eess.AS": r"speech|audio|acoust|interspeech|icassp",
    "arxiv:eess.IV": r"med\w* imag|miccai",
    "arxiv:eess.SP": r"signal process|wireless comm",
    "arxiv:eess.SY": r"autom\w* control|automatica|decision and control|control (syst|conf|eng)|"
    r"smart grid|power syst|intell\w* (transp|veh)",
    "arxiv:gr-qc": r"quantum grav|gen\w* relativ|living rev\w* (in )?rel",
    "arxiv:hep-ph+hep-th": r"high energy phys|nucl\w* phys\w* b$|phys\w* (rev\w* d|lett\w* b)$|"
    r"(jhep|prd)\b",
    "arxiv:nucl-ex+nucl-th": r"nucl\w* phys|phys\w* rev\w* c$",
    "arxiv:physics.chem-ph": r"chem\w* (phys|theory)|phys\w* chem|(quantum|comput\w*) chem",
    "arxiv:physics.optics": r"optic(s|a|al)\b|opt (express|lett|soc)|photon|laser",
    "arxiv:quant-ph": r"quantum|phys\w* rev\w* a$",
    "arxiv:cond-mat.soft": r"soft matter|macromolecules|rheol",
    "arxiv:cond-mat.stat-mech": r"stat\w* (mech|phys)|phys\w* rev\w* e$",
    "arxiv:cond-mat": r"condens|supercond|solid state|phys\w* rev\w* b$|prb\b",
    "arxiv:cond-mat.mtrl-sci": r"mater(ials|ialia)?\b|nano lett|acs nano",
    "arxiv:physics.flu-dyn": r"fluid",
    "arxiv:physics.plasm-ph": r"plasma|nucl\w* fusion",
    "arxiv:physics.ao-ph": r"atmos|meteorol|oceanogr|weather|j\w* (of )?clim|clim\w* dyn",
    "arxiv:physics.geo-ph": r"geophys|seismol",
    "arxiv:econ.EM": r"econometr",
    "arxiv:q-fin": r"financ",
    "arxiv:econ.GN": r"econ(om\w*)?\b",
    "arxiv:math-ph": r"math\w* phys",
    "arxiv:math.OC": r"optim|math\w* program|oper\w* res",
    "arxiv:math.NA": r"numer(ic|isch|\b)|sci\w* comput",
    "arxiv:math.PR": r"probab|stoch",
    "arxiv:math.CO": r"combinator|comb theory|discrete math|graph theory",
    "arxiv:math.AP": r"differ\w* equ|rational mech",
    "arxiv:math.NT": r"number theory|acta arith",
    "arxiv:math.AG": r"algebr\w* geom",
    "arxiv:math.DG": r"differ\w* geom|geom\w* anal",
    "arxiv:math.AT+math.GT": r"topol",
    "arxiv:math.RA+math.RT": r"algebra\b",
    "arxiv:stat.ME": r"statist|stat\b|biometri[kc]|biostat|technometrics",
    "medrxiv:neurology": r"neurol|stroke|epilep|alzheimer|movement disorders",
    "medrxiv:psychiatry_and_clinical_psychology": r"psychiatr|clin\w* psychol|schizophr",
    "biorxiv:neuroscience": r"neuro(?!morph)|brain|cortex|hippocampus|neural circuits|cogn\w* sci",
    "biorxiv:bioinformatics": r"bioinform|comput\w* biol|nucleic acids",
    "biorxiv:genomics": r"genom",
    "biorxiv:genetics": r"genet|heredity",
    "biorxiv:immunology": r"immun",
    "biorxiv:microbiology": r"microb|bacteriol|virol|pathog|mbio\b|isme\b",
    "biorxiv:cancer_biology": r"cancer (cell|res|discov)|oncogene",
    "biorxiv:ecology": r"ecol|oikos|oecologia|biogeogr|conserv\w* biol|biol\w* conserv",
    "biorxiv:evolutionary_biology": r"evol(ution)?\b|evolutionary biol|syst\w* biol|phylogen",
    "biorxiv:plant_biology": r"(?<!power )plant|botan|phytol",
    "biorxiv:developmental_biology": r"dev\w* (biol|cell)|^development$|stem cell",
    "biorxiv:biophysics": r"biophys",
    "biorxiv:biochemistry": r"biochem|biol\w* chem|protein",
    "biorxiv:molecular_biology": r"mol\w* (biol|cell)|embo\b|rna\b",
    "biorxiv:cell_biology": r"cell\w* (biol|sci)|^cell$",
    "biorxiv:bioengineering": r"bioeng|biomed\w* eng|biotechnol|biomaterials",
    "biorxiv:animal_behavior_and_cognition": r"anim\w* (behav|cogn)|etholog",
    "biorxiv:pharmacology_and_toxicology": r"pharmacol|toxicol",
    "biorxiv:physiology": r"physiol",
    "medrxiv:epidemiology": r"epidemi",
    "medrxiv:infectious_diseases": r"infect|vaccine|trop\w* med|malaria",
    "medrxiv:oncology": r"oncol|cancer",
    "medrxiv:cardiovascular_medicine": r"cardi[oa]|heart|^circulation|hypertension",
    "medrxiv:public_and_global_health": r"(public|glob\w*) health",
    "medrxiv:health_informatics": r"med\w* inform|biomed\w* inform|digit\w* (med|health)",
    "medrxiv:radiology_and_imaging": r"radiol|magn\w* reson",
    "medrxiv:pediatrics": r"pa?ediatr",
    "medrxiv:respiratory_medicine": r"respir|thorax",
    "medrxiv:gastroenterology": r"gastro|hepatol|^gut$",
    "medrxiv:ophthalmology": r"ophthalm",
    "medrxiv:nutrition": r"nutr",
    "medrxiv:surgery": r"surg(ery|ical)?\b",
    "medrxiv:nursing": r"nurs",
}
# Yearly conferences: how libraries spell each, and the month from which its papers are usually out.
_CONFERENCES = {
    "ICML": (r"icml(?!a)|int\w* conf\w* (on )?mach\w* learn\w*(?! and)\b", 7),
    "NeurIPS": (r"neurips|nips|neural inf\w* process\w* syst", 12),
    "ICLR": (r"iclr|learn\w* represent", 5),
    "AISTATS": (r"aistats|artificial intelligence and statistics", 9),
    "COLT": (r"colt\b|conference on (computational )?learning theory", 9),
    "UAI": (r"uai\b|uncertainty in artificial intelligence", 10),
    "CoRL": (r"corl\b|conference on robot learning", 13),  # published in the next year
    "EMNLP": (r"emnlp|empirical methods in natural language", 12),
    "ACL": (r"acl\b|annual meeting of the association for computational linguistics", 9),
}

_MAX_VENUES = 2000  # each is matched against every field's pattern
_MAX_NAME_LENGTH = 200
_MAX_EXAMPLE_LENGTH = 50
_PREPRINT_SERVER = re.compile(r"rxiv|^corr$|preprint|^cold spring harbor laboratory$|^ssrn")
# Many publishers build their DOIs from the ISSN: 10.1088/0004-637X/…, 10.1016/S0896-6273(…
_ISSN_IN_DOI = re.compile(r"10\.\d+/(?:\(sici\)|s|j\.)?(\d{4}-\d{3}[\dx])\b", re.IGNORECASE)
# Zotero tags a preprint with its categories' names, as in "Computer Science - Robotics".
_CATEGORY_BY_TAG = {name.lower(): code for code, name in reversed(CATEGORIES.items())} | {
    "statistics - machine learning": "stat.ML",
    "computer science - learning": "cs.LG",
}
_TAGGED_ARCHIVES = {
    "astrophysics",
    "computer science",
    "condensed matter",
    "economics",
    "electrical engineering and systems science",
    "mathematics",
    "nonlinear sciences",
    "physics",
    "quantitative biology",
    "quantitative finance",
    "statistics",
}

_MAX_SUGGESTIONS = 6
_MAX_OF_ONE_KIND = 3
_MIN_ENTRIES = 3
_MIN_SHARE = 0.01
_MIN_SHARE_OF_BEST_FIELD = 0.2  # a category brings many papers, so a side interest gets none
_HALF_LIFE_YEARS = 10  # recent entries say more about what their owner reads now


def _first_match(patterns: dict[str, str], name: str) -> str | None:
    return next(
        (key for key, pattern in patterns.items() if re.search(rf"\b(?:{pattern})", name)), None
    )


def field_of(name: str) -> str | None:
    """Return the source for the preprints of a venue's field."""
    return _first_match(_FIELDS, name)


def conference_of(name: str) -> str | None:
    """Return a conference's short name, if it is one that bibscout can load."""
    return _first_match({key: pattern for key, (pattern, _) in _CONFERENCES.items()}, name)


def latest_edition(conference: str, today: date) -> str:
    """Return the source for the latest year that is likely to be published."""
    year = today.year if today.month >= _CONFERENCES[conference][1] else today.year - 1
    return f"{conference.lower()}-{year}"


@dataclass
class Evidence:
    """The entries that speak for a source. `subject` ends the sentence "They are in …"."""

    subject: str
    entries: list[Paper] = field(default_factory=list)


Venues = dict[str, list[Paper]]  # by name, in lower case without punctuation


def group_by_venue(entries: list[Paper]) -> Venues:
    venues = defaultdict(list)
    for entry in entries:
        venues[" ".join(words(_venue_name(entry)))].append(entry)
    names = (name for name in venues if name and not _PREPRINT_SERVER.search(name))
    commonest = sorted(names, key=lambda name: -len(venues[name]))[:_MAX_VENUES]
    return {name: venues[name] for name in commonest}


def preprint_evidence(entries: list[Paper], venues: Venues) -> dict[str, Evidence]:
    """An entry counts for its arXiv categories, and for the field of its venue."""
    by_source: dict[str, dict[int, Paper]] = defaultdict(dict)
    for entry in entries:
        for category in _arxiv_categories(entry):
            by_source[f"arxiv:{category}"][id(entry)] = entry
    examples = defaultdict(list)
    for name, published in venues.items():
        if source := field_of(name):
            by_source[source] |= {id(entry): entry for entry in published}
            examples[source].append(_venue_name(published[0]))
    return {
        source: Evidence(_field_subject(source, examples[source]), list(found.values()))
        for source, found in by_source.items()
    }


def conference_evidence(venues: Venues, today: date) -> dict[str, Evidence]:
    evidence: dict[str, Evidence] = {}
    for name, entries in venues.items():
        if conference := conference_of(name):
            source = latest_edition(conference, today)
            evidence.setdefault(source, Evidence(conference)).entries += entries
    return evidence


def journal_evidence(venues: Venues, since_year: int) -> dict[str, Evidence]:
    """One entry's ISSN serves all of its journal's.

    Crossref lists only journals that have DOIs. One with no entry since the year may have closed.
    """
    evidence: dict[str, Evidence] = {}
    source_by_issn: dict[str, str] = {}
    for name, entries in venues.items():
        articles = [entry for entry in entries if entry.kind == "article"]
        issns = Counter(filter(None, map(_issn, articles)))
        if issns and any(entry.doi for entry in articles) and not conference_of(name):
            # A journal has several spellings, and an ISSN each for print and for the web.
            [(issn, _)] = issns.most_common(1)
            source = source_by_issn.get(issn, f"issn:{issn}")
            source_by_issn = dict.fromkeys(issns, source) | source_by_issn
            evidence.setdefault(source, Evidence(_venue_name(articles[0]))).entries += articles
    return {
        source: journal
        for source, journal in evidence.items()
        if any((entry.year or since_year) >= since_year for entry in journal.entries)
    }


def _venue_name(entry: Paper) -> str:
    return (entry.container or entry.venue)[:_MAX_NAME_LENGTH]


def _issn(entry: Paper) -> str:
    in_doi = _ISSN_IN_DOI.match(entry.doi)
    return entry.issn or (find_issn(in_doi[1]) if in_doi else "")


def _arxiv_categories(entry: Paper) -> set[str]:
    """An archive that is a category itself, such as astro-ph, stands for its subjects."""
    arxiv_id = identifier_of("arxiv", entry.identifiers)
    codes = [entry.topic, arxiv_id.partition("/")[0]]  # old ids read astro-ph/0601001
    for tag in map(str.lower, entry.keywords):
        archive, _, subject = tag.partition(" - ")
        if archive in _TAGGED_ARCHIVES and subject:
            codes.append(_CATEGORY_BY_TAG.get(tag) or _CATEGORY_BY_TAG.get(subject, ""))
        elif arxiv_id:  # on other entries, "Robotics" is any keyword
            codes.append(_CATEGORY_BY_TAG.get(tag, ""))
    archives = ((code.partition(".")[0], code) for code in codes if code in CATEGORIES)
    return {archive if archive in CATEGORIES else code for archive, code in archives}


def _field_subject(source: str, venue_names: list[str]) -> str:
    server, _, categories = source.partition(":")
    if server == "arxiv":
        subject = " or ".join(_arxiv_subject(code) for code in categories.split("+"))
    else:
        subject = categories.replace("_", " ")
    example = next((name for name in venue_names if len(name) <= _MAX_EXAMPLE_LENGTH), None)
    return f"{subject}, such as those in {example}" if example else subject


def _arxiv_subject(code: str) -> str:
    if code.startswith("stat."):  # their names, such as "Applications", assume the archive
        return f"statistics ({CATEGORIES[code].lower()})"
    return CATEGORIES[code].lower()


@dataclass(frozen=True)
class Suggestion:
    source: str
    title: str  # a journal's name, or else the source's
    reason: str


def suggest_sources(entries: list[Paper], today: date) -> list[Suggestion]:
    """Return the best few preprint categories, conferences and journals, best first."""
    venues = group_by_venue(entries)
    min_entries = max(_MIN_ENTRIES, _MIN_SHARE * len(entries))
    latest_year = min(max((entry.year or 0 for entry in entries), default=0), today.year)
    fields = preprint_evidence(entries, venues)
    largest_field = max((len(evidence.entries) for evidence in fields.values()), default=0)

    def weight(candidate: tuple[str, Evidence]) -> float:
        ages = (today.year - (entry.year or 0) for entry in candidate[1].entries)
        # Undated entries count as old ones.
        return sum(0.5 ** min(max(age, 0) / _HALF_LIFE_YEARS, 4) for age in ages)

    def best(by_source: dict[str, Evidence], minimum: float) -> list[tuple[str, Evidence]]:
        enough = (pair for pair in sorted(by_source.items()) if len(pair[1].entries) >= minimum)
        return sorted(enough, key=weight, reverse=True)[:_MAX_OF_ONE_KIND]

    candidates = [
        *best(fields, max(min_entries, _MIN_SHARE_OF_BEST_FIELD * largest_field)),
        *best(conference_evidence(venues, today), min_entries),
        *best(journal_evidence(venues, latest_year - _HALF_LIFE_YEARS), min_entries),
    ]
    candidates.sort(key=weight, reverse=True)
    return [_suggestion(*candidate) for candidate in candidates[:_MAX_SUGGESTIONS]]


def is_covered(source: str, followed: Iterable[str]) -> bool:
    """Whether `followed` brings its papers, as arxiv:cs.AI+cs.LG or arxiv:cs do arxiv:cs.LG's."""
    known = {part for name in followed for part in _categories(name)}
    return all({part, part.partition(".")[0]} & known for part in _categories(source))


def _categories(source: str) -> list[str]:
    kind, colon, categories = source.partition(":")
    return [kind + colon + category for category in categories.split("+")]


def _suggestion(source: str, evidence: Evidence) -> Suggestion:
    count = len(evidence.entries)
    reason = f"{count:,} of your entries are in {evidence.subject.removesuffix('.')}."
    return Suggestion(source, evidence.subject if source.startswith("issn:") else source, reason)
