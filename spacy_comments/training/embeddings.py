"""Distil a sentence-transformer into a quantised table of word-piece vectors."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
import torch
import wordfreq
from scipy import sparse
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from ..arrays import Matrix, blocks, count_matrix, unit_rows
from ..components.embeddings import UNKNOWN, Pieces
from ..components.layout import thread_doc
from ..components.words import get_words
from ..progress import track
from ..records import Comment
from ..weights import Weights, pack_strings, quantize
from .corpora import unlabelled_texts

TEACHERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "it": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
PIECES = {"en": 36_000, "it": 24_000}
MAX_SENTENCES = 230_000
SINGLE_WORDS = 60_000
DIMENSIONS = 256
EPOCHS = 6
BATCH = 2048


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

    tokenizer = Tokenizer(models.WordPiece(unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(
        vocab_size=PIECES[lang], special_tokens=[UNKNOWN], limit_alphabet=120, show_progress=False
    )
    tokenizer.train_from_iterator(lines(), trainer)
    numbers = tokenizer.get_vocab()
    return sorted(numbers, key=numbers.__getitem__)


def fit_table(cache: Path, lang: str) -> Weights:
    """Fit piece vectors whose sums point where the teacher's vectors do."""
    taught = np.load(cache)
    pieces, texts = (str(taught[name]).split("\n") for name in ("pieces", "texts"))
    targets = _projected(taught["vectors"].astype(np.float32), np.array([" " in t for t in texts]))
    counts = _piece_counts(texts[len(pieces) :], Pieces(pieces), lang)
    # Rare words carry more meaning than common ones: a start that training then corrects.
    frequencies = np.array([wordfreq.word_frequency(piece, lang) for piece in pieces])
    importance = np.where([p.startswith("##") for p in pieces], 0.3, 3e-4 / (3e-4 + frequencies))
    start = torch.tensor(targets[: len(pieces)])
    directions = start.clone().requires_grad_()
    log_weights = torch.tensor(np.log(importance + 0.02), dtype=torch.float32, requires_grad=True)
    optimizer = torch.optim.Adam(
        [{"params": [directions], "lr": 4e-3}, {"params": [log_weights], "lr": 2e-2}], fused=True
    )
    batches = blocks(counts.shape[0], BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.02, EPOCHS * len(batches))
    rng = np.random.default_rng(0)
    for _ in track(range(EPOCHS), "Fitting embeddings"):
        order = rng.permutation(counts.shape[0])
        for batch in batches:
            rows = counts[order[batch]]
            used = torch.tensor(rows.indices, dtype=torch.long)
            sums = torch.nn.functional.embedding_bag(
                used,
                directions,
                torch.tensor(rows.indptr[:-1], dtype=torch.long),
                mode="sum",
                per_sample_weights=torch.tensor(rows.data) * log_weights[used].exp(),
            )
            wanted = torch.tensor(targets[len(pieces) + order[batch]])
            optimizer.zero_grad()
            (1 - torch.cosine_similarity(sums, wanted)).mean().backward()
            optimizer.step()
            schedule.step()
            with torch.no_grad():  # keeps rare pieces near what the teacher makes of them alone
                directions.lerp_(start, 1e-3)
    vectors, scales = quantize((directions * log_weights.exp()[:, None]).detach().numpy())
    return {"pieces": pack_strings(pieces), "vectors": vectors, "scales": scales}


def _projected(vectors: np.ndarray, is_sentence: np.ndarray) -> np.ndarray:
    """Centred, words and sentences apart, and cut down to the main directions."""
    for group in (is_sentence, ~is_sentence):
        vectors[group] -= vectors[group].mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit_rows(vectors @ axes[:, ::-1][:, :DIMENSIONS])


def _piece_counts(texts: list[str], pieces: Pieces, lang: str) -> Matrix:
    nlp, rows = spacy.blank(lang), []
    for block in blocks(len(texts), 10_000):
        comments = [Comment(str(number), text) for number, text in enumerate(texts[block])]
        words = get_words(thread_doc(nlp, "", comments, None))
        forms = count_matrix(words.owner, words.form, (len(comments), len(words.forms)))
        rows.append(forms @ pieces.counts(words.forms))
    return sparse.vstack(rows, format="csr")
