"""Distil a sentence-transformer into a quantised table of word-piece vectors."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
import wordfreq
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from .corpora import unlabelled_texts

TEACHERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "it": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
PIECES = {"en": 36_000, "it": 24_000}
MAX_SENTENCES = 230_000
SINGLE_WORDS = 60_000


def teach(data: Path, lang: str, cache: Path) -> None:
    """Write the vocabulary, the texts and the teacher's vectors for both: the slow half."""
    texts = unlabelled_texts(data, lang)
    pieces = _train_vocabulary(texts, lang)
    sentences = [s for text in texts for s in re.split(r"(?<=[.!?]) ", text) if len(s) > 15]
    words = [word for word in wordfreq.top_n_list(lang, SINGLE_WORDS) if word.isalpha()]
    shown = [
        *(piece.removeprefix("##") for piece in pieces),
        *sorted(set(words) - set(pieces)),
        *list(dict.fromkeys(sentences))[:MAX_SENTENCES],
        *[text for text in texts if 150 < len(text) < 450][:12_000],
    ]
    teacher = SentenceTransformer(TEACHERS[lang]).to(torch.bfloat16)
    teacher.max_seq_length = 96
    vectors = teacher.encode(shown, batch_size=96, normalize_embeddings=True)
    cache.parent.mkdir(parents=True, exist_ok=True)
    np.savez(cache, pieces="\n".join(pieces), texts="\n".join(shown), vectors=vectors.astype("f2"))


def _train_vocabulary(texts: list[str], lang: str) -> list[str]:
    def lines() -> Iterator[str]:
        # General word frequencies keep the vocabulary from being the corpus's jargon alone.
        for word in wordfreq.top_n_list(lang, 100_000):
            yield f"{word} " * max(1, min(300, int(wordfreq.word_frequency(word, lang) * 1e7)))
        yield from (text.lower() for text in texts)

    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(
        vocab_size=PIECES[lang], special_tokens=["[UNK]"], limit_alphabet=120, show_progress=False
    )
    tokenizer.train_from_iterator(lines(), trainer)
    return sorted(tokenizer.get_vocab(), key=tokenizer.token_to_id)
