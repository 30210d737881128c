"""Model-written replies that take the same side whatever they answer.

Without them, the model learns from a few debates that a negation in the target flips any reply.
"""

import random
import re

from .corpora import Pair

_FORMULAS = {
    "en": {
        "agree": """I agree|Agreed.|Exactly!|You're right.|Well said|Absolutely.|So true|Spot on.|
            I couldn't agree more.|Yes, that's right.|I completely agree with you""",
        "disagree": """I disagree|I don't agree.|You're wrong.|That's not true.|Nonsense!|Wrong.|
            Not at all.|No, that is false.|I strongly disagree with you|I don't think so.|
            Rubbish""",
        "neutral": """Where did you read that?|When was this?|Do you have a link?|I don't know.|
            What do you mean?|I haven't read it yet.|We'll see.""",
    },
    "it": {
        "agree": """Sono d'accordo|Concordo.|Esatto!|Hai ragione.|Ben detto|Verissimo.|Quoto|
            Condivido in pieno.|Sì, è proprio così.|Giusto!|Pienamente d'accordo con te""",
        "disagree": """Non sono d'accordo|Non concordo.|Ti sbagli.|Non è vero.|Che sciocchezza!|
            Falso.|Per niente.|No, non è così.|Hai torto|Non condivido affatto.|Non hai ragione|
            Non sono affatto d'accordo.|Non sono per niente d'accordo con te""",
        "neutral": """Dove l'hai letto?|Quando è successo?|Hai un link?|Non lo so.|
            Cosa intendi?|Non l'ho ancora letto.|Vedremo.""",
    },
}
_TARGETS_EACH = 20


def formula_pairs(lang: str, real: list[Pair]) -> list[Pair]:
    """Each formula in answer to some real targets, whole or cut to their first clause."""
    rng = random.Random(0)
    pairs: list[Pair] = []
    for label, formulas in _FORMULAS[lang].items():
        for formula in formulas.split("|"):
            for at, pair in enumerate(rng.choices(real, k=_TARGETS_EACH)):
                target = re.split(r"(?<=\w\w)[,.!?] ", pair.target)[0] if at % 2 else pair.target
                pairs.append(Pair(target, formula.strip(), label, f"formula {len(pairs)}"))
    return pairs
