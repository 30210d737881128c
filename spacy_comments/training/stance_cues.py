"""Model-written lists of the words and phrases that signal a stance, by kind of signal.

The lists only say which expressions behave alike. What each kind is worth is fitted, and since
both languages have the same kinds, Italian learns it from English pairs too.
"""

from ..components.stance.grams import Cue

# Phrases are separated by "|", and have at most three tokens.
ENGLISH = {
    Cue.NEGATION: """not|never|no|nothing|nobody|none|neither|nor|hardly|dont|doesnt|isnt|cant|
        wont|didnt|arent|wasnt|without|nowhere|barely""",
    Cue.QUESTION: "?",
    Cue.EXCLAMATION: "!",
    Cue.YES: """yes|yeah|yep|yup|yea|ya|yeh|aye|indeed|exactly|absolutely|definitely|precisely|
        totally|amen|ditto|same|this.|this!|100%|+1|certainly|seriously|for real|of course|
        hear hear|bingo|preach|right?|same here|me too|me neither|so much this|yess|truly|👍|💯""",
    Cue.NO: """no,|no.|no!|nope|nah|naw|not really|not quite|not necessarily|not at all|
        not exactly|no it|no they|no you|no he|no we|no that|no way|um|umm|uh|uhh|erm|er|eh|meh|
        huh|sorry|come on|oh please|no thanks|hell no|not so|not even close|not sure|not always|
        👎""",
    Cue.TRUE: """agree|agreed|agrees|true|correct|accurate|you're right|you are right|is right|
        's right|are right|spot on|well said|well put|good point|great point|fair point|valid|
        makes sense|fair enough|concur|nailed it|resonates|can confirm|my thoughts|the same way|
        my experience too|sums|couldn't agree|can't agree|so true|second this|with you|
        rings true""",
    Cue.FALSE: """wrong|false|untrue|incorrect|disagree|nonsense|bullshit|bs|lie|lies|lying|
        liar|myth|misleading|inaccurate|not true|n't true|not how|not what|not the case|
        n't mean|not mean|not the same|nothing to do|no sense|no evidence|fallacy|strawman|
        straw man|rubbish|absurd|ridiculous|fake|debunked|baseless|flawed|mistaken|disingenuous|
        dishonest|misinformation|propaganda|exaggeration|hyperbole|overstated|irrelevant|doubt|
        dubious|skeptical|sceptical|n't buy|n't think|n't believe|n't see|n't agree|a stretch|
        naive|misses|missing the point|the opposite|the contrary|bogus|laughable|silly|
        questionable|unlikely|hoax|not convinced|oversimplification|misunderstanding|unfair|
        n't matter|n't make|wishful|bollocks""",
    Cue.CONTRAST: """but|however|although|though|except|yet|actually|instead|rather|whereas|
        despite|unless|in fact|in reality|to be fair|other hand|still|nevertheless|only if|
        just because|meanwhile|technically|depends|regardless|otherwise|merely|simply""",
    Cue.ADDITION: """also|too|as well|plus|especially|not to mention|even more|even worse|
        's why|is why|moreover|additionally|in addition|on top of|furthermore|likewise|
        similarly|not only|n't forget|and yet|no wonder|and then|either.|as always|as usual""",
    Cue.YOU: """you|your|yours|yourself|youre|ur|you guys|you people|buddy|pal|dude|mate|bro|
        the author""",
    Cue.SELF: "i|me|my|we|our|us|myself|im",
    Cue.INSULT: """idiot|idiots|idiotic|stupid|moron|morons|dumb|fool|fools|clown|ignorant|
        troll|delusional|pathetic|hypocrite|hypocrisy|shut up|fuck off|fuck you|shame on|
        grow up|loser|clueless|brainwashed|shill|bigot|racist|dumbass|asshole|stfu|get over|
        get a life|🤡|🖕""",
    Cue.MOCKERY: """oh really|yeah right|oh yes|oh yeah|sure,|good luck|nice try|so called|
        so-called|supposedly|apparently|as if|/s|let me guess|whatever|how convenient|a joke|
        magically|cute|🙄|🤔|🤦""",
    Cue.PRAISE: """love|loved|great|awesome|excellent|brilliant|amazing|wonderful|fantastic|
        beautiful|bravo|kudos|congrats|congratulations|well done|good job|glad|perfect|
        impressive|finally|proud|bless|❤|👏|🙏|😍|🙌""",
    Cue.THANKS: """thanks|thank|thx|appreciate|cheers|good to know|til|interesting|i see|
        welcome""",
    Cue.GOOD: """good|best|better|nice|happy|benefit|benefits|useful|helpful|important|valuable|
        success|successful|improve|improved|safe|healthy|fair|effective|essential|necessary|
        worth|enjoy|support|positive|fine|hope|easy|reasonable|cool|fun|helps|works|win|smart|
        needed""",
    Cue.BAD: """bad|worse|worst|terrible|awful|horrible|harm|harmful|dangerous|fail|failed|
        failure|waste|useless|evil|corrupt|disaster|sad|hate|disgusting|problem|problems|broken|
        crap|shit|sucks|garbage|scam|insane|crazy|ban|banned|abolished|pointless|unnecessary|
        negative|scary|depressing|shame|mess|annoying|poor|destroy|ruin|hurt|mistake|toxic|
        outdated|overrated""",
    Cue.HEDGE: """maybe|perhaps|probably|possibly|might|i think|i guess|i suppose|i suspect|
        seems|imo|imho|i assume|likely|presumably|afaik|iirc|idk|kind of|i believe""",
    Cue.CHALLENGE: """source?|citation|evidence|proof|prove|so what|who cares|says who|
        since when|are you|do you really|do you even|did you read|did you even|why would|
        why should|how is|how can|how would|how exactly|what about|you mean|you realize|
        you do realize|you think|you seem|you clearly|you obviously|so you|really?|what?|wtf|
        talking about|kidding|who said|never said|n't say|your point|what makes you|why not|
        try again""",
    Cue.ASKING: """i wonder|wondering|curious|does anyone|anyone know|can someone|can anyone|
        what is|what's|what are|what does|how do|how does|how much|how many|how long|where|
        is there|are there|any idea|could you|can you|question|is it|is this|is that""",
    Cue.ANECDOTE: """i remember|reminds me|when i was|i used to|years ago|i had|i was|i've been|
        my dad|my mom|my wife|my friend|fun fact|fyi|btw|by the way|related|see also|http://a.b|
        for context|i use|back in|according to|wikipedia|off topic""",
    Cue.LAUGHTER: "lol|lmao|lmfao|haha|hahaha|ha|rofl|hilarious|funny|heh|😂|🤣|:)|;)|:d",
    Cue.OUGHT: "should|must|ought|need to|needs to|have to|let's|time to|stop|please",
    Cue.THEY: "they|them|their|these people|those people|he|she|his|these guys",
}

ITALIAN = {
    Cue.NEGATION: """non|mai|niente|nulla|nessuno|nessuna|nessun|né|neanche|nemmeno|neppure|
        mica|manco""",
    Cue.QUESTION: "?",
    Cue.EXCLAMATION: "!",
    Cue.YES: """sì|si,|si.|si!|già|gia|esatto|esattamente|infatti|appunto|certo|certamente|
        assolutamente|decisamente|sicuramente|ovvio|ovviamente|idem|eh già|eh si|proprio così|
        proprio cosi|ecco|anch'io|anche io|anche a me|pure io|neanch'io|senza dubbio|purtroppo|
        eccome|davvero|100%|+1|amen|è così|👍|💯|💪""",
    Cue.NO: """no,|no.|no!|no no|ma no|eh no|macché|macchè|affatto|per niente|non proprio|
        non direi|non credo|non penso|non mi pare|non mi sembra|non mi risulta|veramente|mah|
        ehm|ma dai|ma va|ma quale|ma quali|ma quando|ma che|ma cosa|ma per favore|per favore|
        scusa|scusi|mi spiace|mi dispiace|guarda che|guardi che|suvvia|assolutamente no|
        invece no|👎""",
    Cue.TRUE: """d'accordo|daccordo|concordo|condivido|quoto|straquoto|sottoscrivo|vero|
        verissimo|giusto|giustissimo|corretto|hai ragione|ha ragione|avete ragione|ragione|
        ben detto|parole sante|sacrosanto|sacrosanta|confermo|approvo|pienamente|perfettamente|
        come te|centrato|santa verità|hanno ragione|la penso""",
    Cue.FALSE: """falso|falsa|false|falsità|sbagli|sbaglia|sbagliato|sbagliata|errato|errore|
        bugia|bugie|bugiardo|bugiardi|balla|balle|bufala|bufale|menzogna|menzogne|cazzata|
        cazzate|stronzata|stronzate|sciocchezza|sciocchezze|fesserie|fesseria|boiate|boiata|
        cavolate|minchiate|idiozie|idiozia|baggianate|fandonie|panzane|assurdo|ridicolo|
        dissento|non è vero|non è così|c'entra|non significa|non vuol dire|propaganda|
        disinformazione|fuorviante|dubito|esagerato|contrario|fake|malafede|demagogia|slogan|
        confondi|smentito""",
    Cue.CONTRAST: """ma|però|pero|invece|tuttavia|anzi|eppure|semmai|piuttosto|in realtà|
        comunque|anche se|peccato che|mentre|nonostante|dipende|intanto|solo che|bensì|casomai|
        tranne""",
    Cue.ADDITION: """anche|pure|inoltre|soprattutto|in più|per di più|oltretutto|aggiungo|
        aggiungi|aggiungerei|ecco perché|per questo|non solo|tra l'altro|per non parlare|
        come sempre|come al solito|e poi|addirittura|perfino|persino|ancora peggio""",
    Cue.YOU: """tu|te|ti|tuo|tua|tuoi|tue|voi|vi|vostro|vostra|vostri|vostre|sei|siete|hai|
        avete|lei|dici|fai|fate|sai|vuoi|volete|puoi|pensi|credi|parli|stai|caro|cara|l'autore""",
    Cue.SELF: "io|mi|me|mio|mia|noi|nostro|nostra|nostri|ho|abbiamo|siamo",
    Cue.INSULT: """idiota|idioti|stupido|stupida|cretino|cretina|ignorante|ignoranti|ignoranza|
        imbecille|coglione|coglioni|buffone|pagliaccio|troll|vergognati|vergognatevi|taci|zitto|
        studia|informati|informatevi|leggi bene|leggiti|curati|ipocrita|patetico|vaffanculo|
        fanculo|ridicoli|analfabeta|rosica|rosicate|rosiconi|svegliati|smettila|poverino|capra|
        impara|rassegnati|fattene|fatevene|maleducato|scemo|deficiente|🤡|🖕""",
    Cue.MOCKERY: """come no|certo certo|sì certo|si certo|figuriamoci|ah ecco|ah beh|vabbè|
        vabbe|bella questa|ci credi|contento tu|buona fortuna|auguri|cosiddetto|guarda caso|
        ciaone|sogna|convinto tu|se lo dici|🙄|🤔|🤦""",
    Cue.PRAISE: """bravo|brava|bravi|bravissimo|bravissima|grande|grandissimo|complimenti|
        ottimo|ottima|bellissimo|bellissima|splendido|fantastico|perfetto|geniale|magnifico|
        stupendo|finalmente|adoro|mitico|evviva|forza|stima|applausi|❤|👏|🙏|😍|🙌""",
    Cue.THANKS: """grazie|ringrazio|buongiorno|buonasera|buonanotte|buona giornata|buona serata|
        ciao|prego|interessante|buono a sapersi|capisco|saluti|abbraccio|notte|😘|🌹""",
    Cue.GOOD: """bene|buono|buona|meglio|migliore|bello|bella|utile|importante|felice|contento|
        successo|sicuro|efficace|necessario|positivo|speriamo|spero|facile|onesto|onesti|serio|
        vantaggio|funziona|piace|vince""",
    Cue.BAD: """male|peggio|peggiore|pessimo|pessima|terribile|orribile|schifo|schifoso|
        vergogna|vergognoso|disastro|fallimento|inutile|pericoloso|danno|danni|spreco|corrotti|
        ladri|truffa|triste|odio|problema|merda|scandalo|scandaloso|follia|pazzesco|indecente|
        cialtrone|cialtroni|incapaci|farsa|porcata|rovina|grave|inaccettabile|tristezza""",
    Cue.HEDGE: """forse|magari|probabilmente|credo|penso|secondo me|mi sembra|mi pare|sembra|
        pare|direi|immagino|temo|boh|chissà|potrebbe|può darsi|mi sa|vedremo""",
    Cue.CHALLENGE: """fonte|fonti|prove|dimostra|e allora|e quindi|quindi?|chi l'|ma chi|
        ma dove|da quando|sicuro?|sei sicuro|che dici|cosa dici|stai dicendo|hai letto|
        ti rendi conto|non hai capito|non capisci|spiegami|mi spieghi|dimmi|secondo te|scherzi|
        ma sei|ma tu|ma voi|ma se|mai detto|ho detto|ho scritto|davvero?|lo sai|ti sembra|
        ti pare|e tu|e voi""",
    Cue.ASKING: """mi chiedo|qualcuno sa|sapete|curiosità|domanda|qual è|quale|quanto|quanti|
        quando|dove|come mai|come si|cos'è|si può|per caso|a che ora""",
    Cue.ANECDOTE: """mi ricordo|ricordo|mi ricorda|anni fa|quando ero|mio padre|mia madre|
        mia moglie|un amico|a proposito|per la cronaca|segnalo|http://a.b|ieri|stasera|
        wikipedia""",
    Cue.LAUGHTER: "lol|ahah|ahahah|ahahahah|haha|hahaha|ridere|divertente|😂|🤣|:)|;)|:d|😉|😁",
    Cue.OUGHT: """deve|devono|dovrebbe|dovrebbero|bisogna|bisognerebbe|dobbiamo|serve|basta|
        occorre""",
    Cue.THEY: """loro|questi|lui|costoro|hanno|fanno|vogliono|pensano|questa gente|stanno|sanno""",
}

CUES = {"en": ENGLISH, "it": ITALIAN}
