"""The words by which the name of an organisation is recognised. All are in small letters."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These end the name of a company, and of nothing else.
LEGAL_FORMS = _words(
    "inc incorporated corp corporation ltd llc llp plc gmbh kgaa oyj pty pte sarl bhd"
)
# These do so in a news report. In a paper, "SA" is more likely a method.
SHORT_LEGAL_FORMS = _words("co cos company limited ag sa nv bv spa ab oy kk kg lp srl")
# What kind of organisation it is, as in "Example University" and "University of Example".
SURE_KINDS = _words("university institute ministry hospital")
# In a paper, these also end the names of methods and datasets: "Memory Bank", "Lie Group".
KINDS = _words(
    "academy administration agency airlines airways association authority bancorp bank board "
    "bureau centre center clinic college commission committee confederation consortium council "
    "court department exchange federation foundation fund group holdings industries institution "
    "laboratories laboratory labs motors office organisation organization partners party "
    "pharmaceuticals society technologies therapeutics union"
)
# These start a name: "Universität Beispielstadt", "Banco de Ejemplo".
OPENING_KINDS = _words(
    "universitat universite universidad universidade universita universiteit universitatea "
    "uniwersytet univerzita hochschule institut instituto istituto instytut politecnico "
    "politechnika banque banco banca"
)
# Places and things whose names end as an organisation's does.
LOOKALIKES = (
    "Box Office",
    "Electoral College",
    "Left Bank",
    "Microsoft Office",
    "Oval Office",
    "Russian Federation",
    "South Bank",
    "Soviet Union",
    "West Bank",
)
# After a kind, these lead on to the rest of the name.
PREPOSITIONS = _words("of for de du des di del fur")

# A title ends a name, and starts a person's: "Bank of Example Governor Ann Doe".
TITLES = _words(
    "ambassador analyst assistant ceo cfo chair chairman chairwoman chancellor chief cofounder "
    "commissioner cto dean deputy director dr economist founder gov governor head leader manager "
    "managing member minister mr mrs ms officer official president prof professor rep secretary "
    "sen senator senior sir spokesman spokesperson spokeswoman undersecretary vice"
)
# Only a company stands after the first of these, or before the second.
BEFORE_COMPANY = _words(
    "automaker carmaker chipmaker conglomerate drugmaker firm giant insurer lender maker "
    "manufacturer nonprofit retailer startup supplier hersteller konzern unternehmen fabricant "
    "entreprise"
)
AFTER_COMPANY = _words("ceo cfo cofounder")
# News reports are told from papers by these.
REPORTING = _words(
    "said says announced announces spokesman spokeswoman spokesperson ceo sagte teilte declare "
    "annonce powiedzial uvedl declarat"
)
# "On Example" and "told Example" name a channel, and "in Example" a place. Neither acts.
BEFORE_CHANNEL = _words("on via told tells")
BEFORE_PLACE = _words("in near")

# How bibliographic databases shorten words, and the words that are spelled in two ways.
ABBREVIATIONS = {
    "acad": "academy",
    "assn": "association",
    "assoc": "association",
    "calif": "california",
    "centre": "center",
    "coll": "college",
    "ctr": "center",
    "defence": "defense",
    "dept": "department",
    "fdn": "foundation",
    "hosp": "hospital",
    "inst": "institute",
    "int": "international",
    "intl": "international",
    "lab": "laboratory",
    "laboratories": "laboratory",
    "labs": "laboratory",
    "med": "medical",
    "minist": "ministry",
    "natl": "national",
    "organisation": "organization",
    "polytech": "polytechnic",
    "res": "research",
    "sch": "school",
    "sci": "science",
    "sciences": "science",
    "soc": "society",
    "tech": "technology",
    "technol": "technology",
    "technologies": "technology",
    "univ": "university",
}
