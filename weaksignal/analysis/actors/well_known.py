"""Organisations that are so well known that texts name them without saying what they are.

The list is model-written. It leaves out names that are as often a person, a place or a word, such
as Bloomberg, Target and Visa; those are found where a text writes them in full. Each entry is the
name to show, and then its other names.
"""

from functools import cache

from weaksignal.analysis.actors.spellings import key_of

_TECHNOLOGY = """
Adobe; Airbnb; Alibaba; Amazon, Amazon.com, Amazon Web Services, AWS; AMD, Advanced Micro Devices;
Anthropic; Apple, Apple Computer; ASML; AT&T, American Telephone and Telegraph; Baidu; Binance;
Broadcom; ByteDance; Cisco, Cisco Systems; Cloudflare; Coinbase; Comcast; DeepMind, Google DeepMind;
DeepSeek; Dell; Deutsche Telekom; DJI; eBay; Ericsson; Facebook; Foxconn; Fujitsu; GitHub;
Google, Google Research; Hewlett-Packard, HP; Hitachi; Huawei, Huawei Technologies; Hugging Face;
IBM, International Business Machines, IBM Research; Infineon; Infosys; Instagram; Intel; Lenovo;
LG; LinkedIn; Lyft; Meta, Meta Platforms, Meta AI; Microsoft, Microsoft Research; Motorola;
Mozilla; NEC; Netflix; Nintendo; Nokia; NTT; Nvidia; OpenAI; Oracle; Palantir; Panasonic; PayPal;
Philips, Koninklijke Philips; Qualcomm; Reddit; Salesforce; Samsung, Samsung Electronics; SAP;
Shopify; SK Hynix; SoftBank; Sony; Spotify; T-Mobile; Tencent; Texas Instruments; TikTok; Toshiba;
TSMC, Taiwan Semiconductor Manufacturing; Twitter; Uber; Verizon; Vodafone; WhatsApp; Xerox; Xiaomi;
Yahoo; YouTube; ZTE
"""
_INDUSTRY = """
3M; ABB; Air Liquide; Airbus; Alcoa; Alstom; ArcelorMittal; Audi; BAE Systems; BASF; BHP;
Blue Origin; BMW, Bayerische Motoren Werke; Boeing; Bosch, Robert Bosch; BP, British Petroleum; BYD;
Caterpillar; CATL, Contemporary Amperex Technology; Chevron; Chrysler; Daimler; DHL;
Dow Chemical; DuPont; E.ON; EDF; Enel; Engie; Eni; Equinor; Exxon, Exxon Mobil; FedEx; Fiat;
Ford Motor; Gazprom; General Electric, GE; General Motors, GM; Glencore; Honda, Honda Motor;
Honeywell; Hyundai, Hyundai Motor; Iberdrola; Kia; Linde; Lockheed Martin, Lockheed; Lufthansa;
Maersk; Mazda; Mercedes-Benz; Michelin; Mitsubishi; Nissan, Nissan Motor; Northrop Grumman; Orsted;
Petrobras; Peugeot; Porsche; Raytheon; Renault; Rio Tinto; Rivian; Rolls-Royce; Rosatom; Rosneft;
RWE; Saudi Aramco, Aramco; Schneider Electric; Shell, Royal Dutch Shell; Siemens; Sinopec; SpaceX;
Stellantis; Tesla, Tesla Motors; Thales; ThyssenKrupp; TotalEnergies;
Toyota, Toyota Motor, Toyota Jidosha; Vattenfall; Vestas; Volkswagen, VW; Volvo; Waymo
"""
_HEALTH_TRADE_AND_FINANCE = """
AbbVie; Accenture; Adidas; Aldi; Allianz; Amgen; AstraZeneca; AXA; Bank of America; Barclays; Bayer;
Berkshire Hathaway; Biogen; BioNTech; BlackRock; BNP Paribas; Cargill; Carrefour;
Citigroup; Coca-Cola; Costco; Credit Suisse; Danone; Deloitte; Deutsche Bank; Disney, Walt Disney;
Eli Lilly; Gartner; GlaxoSmithKline, GSK; Goldman Sachs; HSBC; IKEA; Illumina;
Johnson & Johnson, J&J; JPMorgan, JPMorgan Chase; KPMG; Mastercard; McDonald's; McKinsey; Medtronic;
Merck; Moderna; Monsanto; Morgan Stanley; Nestlé; Nike; Novartis; Novo Nordisk; PepsiCo; Pfizer;
Procter & Gamble, P&G; PwC; Roche; Sanofi; Starbucks; Syngenta; Takeda; Tesco; UBS; Unilever;
Walmart; Wells Fargo
"""
_PUBLIC = """
African Union; Amnesty International; ASEAN; Bank of England; Bank of Japan; the Bundesbank;
CDC, Centers for Disease Control and Prevention; CIA, Central Intelligence Agency; DARPA;
Environmental Protection Agency, EPA; European Central Bank, ECB;
European Commission, EU Commission; European Medicines Agency; European Parliament;
European Space Agency, ESA; European Union, EU; Europol; FAA, Federal Aviation Administration;
FAO, Food and Agriculture Organization; FBI, Federal Bureau of Investigation;
FCC, Federal Communications Commission; FDA, Food and Drug Administration;
Federal Reserve, the Fed, Federal Reserve Board; FIFA; FTC, Federal Trade Commission; Greenpeace;
Human Rights Watch; IAEA, International Atomic Energy Agency; IEEE;
International Energy Agency, IEA; International Monetary Fund, IMF;
International Olympic Committee, IOC; Interpol; IPCC; ISRO; JAXA; NASA; NATO;
NHS, National Health Service; NOAA; NSA, National Security Agency;
OECD, Organisation for Economic Co-operation and Development;
OPEC, Organization of Petroleum Exporting Countries; Oxfam; the Pentagon; the Red Cross; Roscosmos;
SEC, Securities and Exchange Commission; UNESCO; UNICEF; United Nations, UN;
USDA, US Department of Agriculture, US Agriculture Department; World Bank; World Economic Forum;
World Health Organization, WHO; World Trade Organization, WTO; WWF
"""
_RESEARCH = """
Caltech, California Institute of Technology; Carnegie Mellon University, Carnegie Mellon; CERN;
Chinese Academy of Sciences; CNRS, Centre National de la Recherche Scientifique; CSIRO; EPFL;
ETH Zurich, Swiss Federal Institute of Technology Zurich; Fraunhofer, Fraunhofer-Gesellschaft;
Georgia Institute of Technology, Georgia Tech; Harvard University, Harvard; Inria;
Johns Hopkins University, Johns Hopkins; KAIST; Max Planck Society, Max-Planck-Gesellschaft;
MIT, Massachusetts Institute of Technology; National Institutes of Health, NIH;
National Science Foundation, NSF; NIST, National Institute of Standards and Technology; RIKEN;
Stanford University; UCLA, University of California Los Angeles;
UC Berkeley, University of California Berkeley; University of Cambridge, Cambridge University;
University of Oxford, Oxford University; University of Tokyo, Tokyo University
"""


@cache
def well_known() -> dict[str, tuple[str, str]]:
    """By the key of each name: how that name is written, and the name to show."""
    lists = (_TECHNOLOGY, _INDUSTRY, _HEALTH_TRADE_AND_FINANCE, _PUBLIC, _RESEARCH)
    entries = ([name.strip() for name in entry.split(",")] for entry in ";".join(lists).split(";"))
    return {
        key_of(name): (name, names[0].removeprefix("the ")) for names in entries for name in names
    }
