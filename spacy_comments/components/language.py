"""Whether text is in a language other than its pipeline's, judged by function words and letters."""

from functools import lru_cache, partial

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array
from .layout import ARTICLE, once_per_doc
from .words import FORM_CACHE, get_words

# A word that several languages share is listed under each, so it tells none of them apart.
_FUNCTION_WORDS = {
    "en": """the of and to a in is that it for you i not n't 's this are be on with as have was
        but they at or if so what do an we he by from will just all can no about would there my
        your their has more me how who why were been than also am come die man war per her 'm
        does did should because them these when which very really yes thanks""",
    "it": """il lo la i gli le un una uno di a da in con su per tra e è ed che non si ma se come
        del della dei delle dello degli al alla ai alle nel nella nei sul sulla dal dalla sono ha
        hanno ho hai anche più questo questa quello quella ci mi ti io tu lui lei noi voi loro
        sei siamo era perché perchè cosa chi solo tutti tutto molto sempre mai poi già così l' d'
        c' un' dell' no me te ne o so do va qui ad sì grazie proprio essere fare niente""",
    "de": """der die das und ist nicht ich sie es ein eine einen einem einer zu den dem des mit
        von auf für sich auch aber wenn dass wie wir ihr sind hat haben wird werden nur noch schon
        oder aus bei nach kein keine sehr man in an so was am im also war will er du da ja nein
        doch mehr kann diese dieser über""",
    "fr": """le la les un une des du de et est pas que qui ne je il elle nous vous ils ce cette
        ces dans pour sur avec mais ou au aux en sont ont plus très tout c' l' d' j' n' qu' à a on
        se si me tu non ma été être ça c'est n'est""",
    "es": """el la los las un una de del y que en es no por con para se lo le su sus al como más
        pero este esta esto eso son hay muy ya yo tu me te mi a o si todo porque cuando ha era
        está tiene solo""",
    "pt": """o a os as um uma de do da dos das e é que não em no na nos para por com se mais mas
        como ao eu você ele ela isso este esta são foi tem muito me já está""",
    "nl": """de het een en van is dat niet ik je in op te zijn voor met die er maar ook als aan
        om dan wat nog bij naar wel geen heeft wordt deze dit we ze of was""",
}
_ACCENTS = {"it": "àèéìíòóùú", "de": "äöüß", "fr": "àâçéèêëîïôùûœ", "es": "áéíóúñü"}
_ACCENTS |= {"pt": "áàâãçéêíóôõú", "nl": "éëï", "en": ""}
_LISTS = [frozenset(words.split()) for words in _FUNCTION_WORDS.values()]
_LISTED = {
    word: sum((word in words) << bit for bit, words in enumerate(_LISTS))
    for word in frozenset.union(*_LISTS)
}
_LAST_LATIN = "\u024f"
_MARGIN = 2  # of evidence that settles a text by itself
_SCARCE = 0.04  # no running text has so few of its language's function words
_ENOUGH_WORDS = 80


@lru_cache(maxsize=FORM_CACHE)
def _marks(lang: str, form: str) -> int:
    """A bit for each language that has the word, then one for alien letters, two for a script."""
    bits = _LISTED.get(form, 0)
    if form.isascii():
        return bits
    alien = [c for c in form if c.isalpha() and not c.isascii() and c not in _ACCENTS[lang]]
    if alien and len(form) > 1:
        bits |= (3 if min(alien) > _LAST_LATIN and len(alien) > 1 else 1) << len(_LISTS)
    return bits


@once_per_doc
def _word_marks(doc: Doc) -> Array:
    words = get_words(doc)
    marks = words.by_form(partial(_marks, doc.lang_), int)
    # Capitalised words are often foreign names.
    is_name = words.is_title & ~words.opens_sentence & (marks >> len(_LISTS) < 2)
    return np.where(is_name, 0, marks)


def _evidence(doc: Doc, word: Array, row: Array, rows: int) -> tuple[Array, Array]:
    """For each row of words, the evidence for the Doc's language, and for the likeliest other."""
    marks = _word_marks(doc)[word]
    marked = np.flatnonzero(marks)
    marks, row = marks[marked], row[marked]
    counts = np.array([np.bincount(row, marks >> bit & 1, rows) for bit in range(len(_LISTS) + 2)])
    own = list(_FUNCTION_WORDS).index(doc.lang_)
    others = np.delete(counts[: len(_LISTS)], own, axis=0).max(axis=0)
    return counts[own], others + counts[len(_LISTS) :].sum(axis=0)


@once_per_doc
def looks_foreign(doc: Doc) -> bool:
    """Whether the comments, taken together, are in another language than the Doc's.

    Always false for a Doc in a language whose function words are not listed here.
    """
    if doc.lang_ not in _FUNCTION_WORDS:
        return False
    words = get_words(doc)
    word = np.flatnonzero((words.owner != ARTICLE) & words.is_word)
    own, other = (side[0] for side in _evidence(doc, word, np.zeros(len(word), int), 1))
    scarce = len(np.unique(words.form[word])) >= _ENOUGH_WORDS if own < _SCARCE * len(word) else 0
    return bool(other - own >= _MARGIN or scarce)


def foreign_rows(doc: Doc, word: Array, row: Array, rows: int) -> Array:
    """Which texts, given as `Words` entries and their rows, are in another language.

    A text with too little evidence of its own goes with its thread.
    """
    if doc.lang_ not in _FUNCTION_WORDS:
        return np.zeros(rows, bool)
    own, other = _evidence(doc, word, row, rows)
    if looks_foreign(doc):
        return own - other < _MARGIN
    return other - own >= _MARGIN
