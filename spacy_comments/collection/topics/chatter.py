"""Words that any discussion uses, and so name no topic."""

from functools import cache

import numpy as np
from spacy.strings import hash_string

from ...arrays import Array
from ...components.lexicon import get_lexicon

EVERYWHERE = "and at com dot for lol of ok ps the to"  # whatever the language
_INSULTS = {
    "en": """
        arse ass asshole bastard bitch bloody bs buffoon bullshit clown clueless crap crappy cretin
        cunt damn dick dimwit douche drivel dumb dumbass dumbest fool foolish fuck fucked fucking
        hack hell idiocy idiot idiotic ignorant imbecile jerk libtard loser moron moronic nonsense
        pathetic piss prick retard retarded rubbish scum scumbag shill shit shitty shut stfu stupid
        stupidity suck troll twat twit wanker wtf
    """,
    "it": """
        buffone cagare cagata cazzata cazzo coglione coglioni cretino deficiente demente fanculo
        fesso idiota ignorante imbecille merda minchia pagliaccio parolaccia pirla ridicolo scemo
        schifo sciocco sega seghe stronzata stronzo stupido troll vaffanculo vergogna vergognare
    """,
}
_FILLERS = {
    "en": """
        able absolutely actual actually ago agree agreed aka amazing answer anybody anyway
        apparently argue argument article ask author awesome bad basically begin believe best bet
        better big bit bring bunch case certain certainly check cheer clear clearly column come
        comment commenter completely congrat congratulation cool correct correctly couple course
        curious darn day deal decade decent definitely different disagree doubt dude easy edit end
        entire entirely especially etc exactly example excellent exist expect fact fair far favorite
        feel find fine folk forget funny glad god gon gonna good got great guess guy haha half
        happen happy hard hear hello help hey hi high hmm honestly hope hour huge idea imagine imho
        imo important instead interested interesting issue kind kinda know large late later leave
        let like likely likewise line literally little lmao lol long look lot love low luck main
        make man matter maybe mean mention mind minute miss moment month mr mrs ms nah need new nice
        nope number obvious obviously oh ok okay old one op opinion people person piece place plenty
        plus point possible post poster prefer pretty probably problem question quote read real
        reason recently remember reply respond rest right say seem sense seriously similar simple
        simply single sir situation small somebody sorry sort sorta sound specific start statement
        story stuff super suppose sure talk tell term thank thanks thing think thought thread thx
        time today ton topic totally true try type understand use useful usually wait want way week
        whatsoever wish wonder word world worse worst worth wouldn wow write wrong yeah year yep yes
        yesterday
    """,
    "it": """
        accordo ah ahah ahahah altro andare anno anziché appunto arrivare articolo assolutamente
        avere beh bellissimo bello bene bisogno boh bravo buongiorno buono capire caro caso ce
        cercare certo chiamare chiedere ciao cioè ciò cmq commento complimento comunque concordare
        conoscere cosa coso credere dare dato davvero dire discorso domanda dovere ecco effetto eh
        esatto esempio essere fare fatto finchè finché fine forse gente giorno giusto grande grazie
        guardare idea infatti lasciare leggere letto lol magari male meglio mese mettere modo
        momento mondo motivo nn nuovo oggi oh ok ora ottimo parere parlare parola parte passare
        pensare perchè persona piacere piccolo po po' poco portare post potere prendere primo
        problema proprio prova provare punto pure purtroppo pò qualcosa qualsiasi questione quotare
        ragione resto rimanere risposta riuscire roba sai saluto sapere scrivere scusa sembrare
        semplice senso sentire serio signore simile solo sperare stare stesso sì tanto tempo tenere
        tipo toto trovare ultimo unico usare uso vari vario vedere venire veramente vero voglia
        volere volta xd
    """,
}


@cache
def chatter_ids(lang: str) -> Array:
    """The term ids of a language's fillers and insults."""
    return np.append(_ids(_fillers(lang)), insult_ids(lang))


@cache
def insult_ids(lang: str) -> Array:
    return _ids(_insults(lang))


def is_filler(form: str, lang: str) -> bool:
    return get_lexicon(lang).look_up(form)[0] in _fillers(lang)


def is_insult(form: str, lang: str) -> bool:
    return get_lexicon(lang).look_up(form)[0] in _insults(lang)


@cache
def _fillers(lang: str) -> frozenset[str]:
    return _with_lemmas(EVERYWHERE + _FILLERS.get(lang, ""), lang)


@cache
def _insults(lang: str) -> frozenset[str]:
    return _with_lemmas(_INSULTS.get(lang, ""), lang)


def _with_lemmas(words: str, lang: str) -> frozenset[str]:
    forms = words.split()
    return frozenset(forms + [get_lexicon(lang).look_up(form)[0] for form in forms])


def _ids(lemmas: frozenset[str]) -> Array:
    return np.array(sorted(map(hash_string, lemmas)), np.uint64)
