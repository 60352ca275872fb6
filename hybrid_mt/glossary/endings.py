"""The regular inflection of the languages whose terms we inflect.

A stemmer would take "settings" for "set", and a lemmatiser cannot inflect a word that it has never
met, as most terms are. Neither says whether a form is plural.

A rule reads `BEFORE/ENDING  SLOT=NEW|NEW ...`. It is for a base form that ends in the pattern
BEFORE and then in ENDING, which each NEW replaces. Of a kind's rules, the first that fits holds.
A slot is a group, and then any case or gender. With several NEW, a form must be seen to be trusted.
In NEW, ¨ is an umlaut, ` makes the last e an è, + doubles the last letter, and < and > put in
German ge and zu.
"""

from typing import Literal, NamedTuple

from hybrid_mt.glossary.form import Kind


class Grammar(NamedTuple):
    rules: dict[Kind, str]
    # Which words of a term agree: its "last", "all", or those before one of these words.
    agreeing: Literal["last", "all"] | frozenset[str]


def _before(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ENGLISH = Grammar(
    {
        "noun": """
            child/ many=ren
            ^(wo)?m/an many=en
            ^pe/rson many=ople|rsons
            (ind|vert)/ex many=ices|exes
            (matr|append)/ix many=ices|ixes
            (criteri|phenomen)/on many=a
            (bacteri|medi|curricul|maxim|minim)/um many=a|ums
            (^li|kni|wi)/fe many=ves
            (hal|shel|lea)/f many=ves
            [sx]/is many=es
            (ss|us|as|x|z|ch|sh)/ many=es
            s/ many=
            [^aeiou]/y many=ies
            [^aeiou]o/ many=s|es
            / many=s
        """,
        "verb": """
            [^aeiou]/y present=ies participle=ied gerund=ying
            e/e present=es participle=ed gerund=eing
            /e present=es participle=ed gerund=ing
            (s|x|z|ch|sh)/ present=es participle=ed gerund=ing
            ^[^aeiou]+[aeiou][bdgmnprt]/ present=s participle=+ed gerund=+ing
            [^aeiou][aeiou][bglmnprt]/ present=s participle=ed|+ed gerund=ing|+ing
            / present=s participle=ed gerund=ing
        """,
    },
    "last",
)

_FRENCH = Grammar(
    {
        "noun": """
            ([sxz]|web|internet)/ many=
            ^/œil many=yeux
            (trav|vitr|cor|^ém|^b)/ail many=aux
            /al many=aux
            (^bleu|pneu)/ many=s
            (eau|au|eu)/ many=x
            / many=s
        """,
        "adjective": """
            /eux one:f=euse many:f=euses
            /er one:f=ère many:f=ères
            /f one:f=ve many:f=ves
            (el|il|en|on)/ one:f=+e|e many:f=+es|es
            [^e]/ one:f=e many:f=es
        """,
        "verb": """
            g/er present=e present:pl=ent you=ez gerund=eant participle=é participle:f=ée
                participle:pl=és participle:fpl=ées future=era
            [ou]/yer present=ie present:pl=ient you=yez gerund=yant participle=yé participle:f=yée
                participle:pl=yés participle:fpl=yées future=iera
            /cer present=ce present:pl=cent you=cez gerund=çant participle=cé participle:f=cée
                participle:pl=cés participle:fpl=cées future=cera
            é([^aeiouy]|[bcgt][lrnh])/er present=`e present:pl=`ent you=ez gerund=ant participle=é
                participle:f=ée participle:pl=és participle:fpl=ées future=era
            e[lmnstv]/er present=`e|+e present:pl=`ent|+ent you=ez gerund=ant participle=é
                participle:f=ée participle:pl=és participle:fpl=ées future=`era|+era
            ([^i]|[fplrcd]i)/er present=e present:pl=ent you=ez gerund=ant participle=é
                participle:f=ée participle:pl=és participle:fpl=ées future=era
            (ouv|off)/rir present=re present:pl=rent you=rez gerund=rant participle=ert
                participle:f=erte participle:pl=erts participle:fpl=ertes future=rira
            [tv]/enir present=ient present:pl=iennent you=enez gerund=enant participle=enu
                participle:f=enue participle:pl=enus participle:fpl=enues future=iendra
            [^o]/ir present=it|t present:pl=issent|ent you=issez|ez gerund=issant|ant participle=i|u
                participle:f=ie|ue participle:pl=is|us participle:fpl=ies|ues future=ira
            m/ettre present=et present:pl=ettent you=ettez gerund=ettant participle=is
                participle:f=ise participle:fpl=ises future=ettra
            pr/endre present=end present:pl=ennent you=enez gerund=enant participle=is
                participle:f=ise participle:fpl=ises future=endra
            (en|on|er)d/re present= present:pl=ent you=ez gerund=ant participle=u participle:f=ue
                participle:pl=us participle:fpl=ues future=ra
            [^ao]i/re present=t present:pl=sent|vent you=sez|vez gerund=sant|vant participle=t|
                participle:f=te| participle:pl=ts| participle:fpl=tes| future=ra
        """,
    },
    _before("de d du des à au aux en par pour sur sans avec sous dans contre qui que non"),
)

_GERMAN = Grammar(
    {
        "noun": """
            (ung|heit|keit|ion|schaft|tät|enz|anz|ik|ur)/ many=en
            haus/ one:gen=es many=¨er many:dat=¨ern
            ([dst]or|...[^m]ent|...ant|...ist|graf|graph)/ one:gen=s|en many=en|e|s
            (nis|[^a]us)/ one:gen=ses| many=se| many:dat=sen|
            [^ae]/um one:gen=ums| many=en|ums
            [^aeiou]erin/ many=nen
            (er|el)/ one:gen=s| many=|n|¨ many:dat=n|¨n
            (en|lein)/ one:gen=s| many=|¨
            ^ge...+e/ one:gen=s| many=|n
            (ce|ase|ore|ate|ile|ode|ame)/ one:gen=|s many=s|n
            e/ one:gen=n|s| many=n|s
            /o one:gen=os| many=os|en
            /a one:gen=as| many=en|as
            [iuy]/ one:gen=|s many=s|en
            (bild|[fg]eld|kind|lied|schild|[^f]licht|gesicht|brett|kleid)/ one:gen=s|es many=er
                many:dat=ern
            (buch|blatt|wort|land|mann|^rad|[fd]ach|loch|glas|amt|rand|schloss|tuch)/ one:gen=s|es
                many=¨er many:dat=¨ern
            (gang|trag|satz|raum|fall|zug|lauf|plan|platz|stand|schlag|luss|block|opf|wurf|ruch)/
                one:gen=s|es many=¨e many:dat=¨en
            / one:gen=s|es many=e|en|s|¨e| many:dat=en|¨en
        """,
        "adjective": """
            /e one=e|en|er|es|em many=e|en|er
            (ig|ch|bar|sam|los|t|d|iv|al|ell|en)/er one=e|en|er|em many=e|en|er
            (ig|ch|bar|sam|los|t|d|iv|al|ell|en)/es one=e|en|es|em many=e|en|er
            / one=|e|en|er|es|em many=e|en|er
        """,
        "verb": """
            ier/en present=t you=en participle=t participle:adj=te|ten|ter|tes gerund=end
            ([dt]|[fgh]n)/en present=et you=en participle=<et|<en
                participle:adj=<ete|<eten gerund=end infinitive:zu=>en
            /en present=t you=en participle=<t|<en participle:adj=<te|<ten gerund=end
                infinitive:zu=>en
            e[rl]/n present=t you=n participle=<t participle:adj=<te|<ten gerund=nd
                infinitive:zu=>n
        """,
    },
    "all",
)

_DUTCH = Grammar(
    {
        "noun": """
            h/eid many=eden
            ing/ many=en
            (e|el|er|en|em)/ many=s|n
            / many=en|s|+en|'s
        """,
        "adjective": "/ one=|e many=e",
        "verb": "/en present=t| participle=<d|<t|d|t gerund=end",
    },
    "last",
)

_SPANISH = Grammar(
    {
        "noun": """
            /ón many=ones
            /z many=ces
            [aeiouáéó]/ many=s
            [sx]/ many=|es
            [lnrdjy]/ many=es
            / many=s
        """,
        "adjective": "/o one:f=a many:f=as",
        "verb": """
            /ar present=a present:pl=an you=e gerund=ando participle=ado participle:f=ada
                participle:pl=ados participle:fpl=adas future=ará
            /er present=e present:pl=en you=a gerund=iendo participle=ido participle:f=ida
                participle:pl=idos participle:fpl=idas future=erá
            /ir present=e present:pl=en you=a gerund=iendo participle=ido participle:f=ida
                participle:pl=idos participle:fpl=idas future=irá
        """,
    },
    _before("de del a al en por para con sin sobre que no"),
)

_PORTUGUESE = Grammar(
    {
        "noun": """
            [çs]/ão many=ões
            /ão many=ões|ães|ãos
            /m many=ns
            [aou]/l many=is
            v/el many=eis
            /il many=is|eis
            [rz]/ many=es
            [sx]/ many=|es
            / many=s
        """,
        "adjective": "/o one:f=a many:f=as",
        "verb": """
            /ar present=a present:pl=am you=e gerund=ando participle=ado participle:f=ada
                participle:pl=ados participle:fpl=adas future=ará
            /er present=e present:pl=em you=a gerund=endo participle=ido participle:f=ida
                participle:pl=idos participle:fpl=idas future=erá
            /ir present=e present:pl=em you=a gerund=indo participle=ido participle:f=ida
                participle:pl=idos participle:fpl=idas future=irá
        """,
    },
    _before("de do da dos das a à ao em no na por para com sem sobre que não"),
)

_ITALIAN = Grammar(
    {
        "noun": """
            [cg]/a many=he
            [cg]/o many=i|hi
            /io many=i
            m/a many=i|e
            /a many=e
            /o many=i
            /e many=i|e
            / many=
        """,
        "adjective": "/o one:f=a many:f=e|he",
        "verb": """
            /are present=a present:pl=ano gerund=ando participle=ato participle:f=ata
                participle:pl=ati participle:fpl=ate
            /ere present=e present:pl=ono gerund=endo participle=uto|to
            /ire present=e|isce present:pl=ono|iscono gerund=endo participle=ito participle:f=ita
                participle:pl=iti participle:fpl=ite
        """,
    },
    _before("di d del dell della dei delle a al alla da in per con su senza che non"),
)

GRAMMARS = {
    "de": _GERMAN,
    "en": _ENGLISH,
    "es": _SPANISH,
    "fr": _FRENCH,
    "it": _ITALIAN,
    "nl": _DUTCH,
    "pt": _PORTUGUESE,
}
