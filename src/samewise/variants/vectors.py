"""Values as vectors of their words, and the pairs whose cosine reaches a threshold."""

import numpy as np
import polars as pl
from scipy import sparse

from samewise.core.arrays import Floats, Ints, offsets_of
from samewise.core.threads import batches, parallel_map
from samewise.similarity.bags import TfIdfCosine
from samewise.similarity.measure import TextPairs
from samewise.variants.links import ROUNDING, Links, Sieve

_CELLS_PER_BATCH = 4_000_000
_WORDS_PER_BATCH = 4_000_000
_LEFT_OUT = 0.6  # Of the threshold: the length of the part of a vector that is not looked up.
_MAX_TOPICS = 100


def plain_words(values: pl.Series) -> list[str]:
    """Each value in lower case with single spaces for its punctuation.

    >>> plain_words(pl.Series(["Robots, and C++!"]))
    ['robots and c++']
    """
    text = values.str.to_lowercase().str.replace_all(r"([\p{Han}\p{Hiragana}\p{Katakana}])", " $1 ")
    return text.str.extract_all(r"\w[\w+#]*").list.join(" ").to_list()


def tf_idf(texts: list[str], measure: TfIdfCosine) -> sparse.csr_array:
    """A unit row for each text, with the words in order from the commonest."""
    if measure.strings is None:
        measure = measure.learn(TextPairs.of([], [], texts))
    bags = [measure.unit_vector(text) for text in texts]
    words = pl.Series("word", [word for bag in bags for word in bag], pl.String)
    common = words.value_counts().sort("count", "word", descending=True)["word"]
    columns = words.cast(pl.Enum(common)).to_physical().cast(pl.Int64).to_numpy(writable=True)
    weights = np.array([weight for bag in bags for weight in bag.values()])
    starts = offsets_of(np.fromiter(map(len, bags), np.int64, len(bags)))
    vectors = sparse.csr_array((weights, columns, starts), (len(bags), len(common)))
    vectors.sort_indices()
    return vectors


def cosine_links(vectors: sparse.csr_array, threshold: float) -> Links:
    """Search an inverted index (after Bayardo, Ma and Srikant, 2007).

    A row's commonest words, which have the longest lists, are not looked up. They can add no more
    to a cosine than their length, so the other words must supply the rest. No pair is lost.
    """
    count, sizes = vectors.shape[0], np.diff(vectors.indptr)
    squares = np.append(0, np.cumsum(vectors.data**2))
    so_far = np.sqrt(np.abs(squares[1:] - np.repeat(squares[vectors.indptr[:-1]], sizes)))
    rare = vectors.copy()
    rare.data[so_far < _LEFT_OUT * threshold] = 0
    rare.eliminate_zeros()
    postings, sieve = vectors.T.tocsr(), Sieve(threshold)
    pairs_a_batch = _WORDS_PER_BATCH // max(sizes.max(initial=0), 1) + 1

    def search(part: slice) -> Links:
        sieve.check()
        partial = (rare[part] @ postings).tocoo()
        left, right = partial.row + part.start, partial.col
        near = (left < right) & (partial.data >= (1 - _LEFT_OUT) * threshold - 1000 * ROUNDING)
        left, right = left[near], right[near]
        cosines = [
            (vectors[left[some]] * vectors[right[some]]).sum(axis=1)
            for some in batches(len(left), pairs_a_batch)
        ]
        return sieve.keep(left, right, np.concatenate(cosines))

    return Links.join(parallel_map(search, batches(count, max(_CELLS_PER_BATCH // count, 256))))


def latent(vectors: sparse.csr_array, offsets: Ints, held: Ints) -> Floats:
    """Unit vectors in the space of topics (Deerwester and others, 1990).

    A document is all the words of a record, which holds the values `held[offsets[r]:...]`. So two
    values with no word in common are close if their words keep the same company.
    """
    from scipy.sparse.linalg import svds

    holding = sparse.csr_array(
        (np.ones(len(held)), held, offsets), (len(offsets) - 1, vectors.shape[0])
    )
    documents = holding @ vectors
    topics = min(_MAX_TOPICS, round(min(documents.shape) ** 0.5), min(documents.shape) - 1)
    if topics < 1:
        return np.asarray(vectors.toarray())
    _, strengths, axes = svds(documents, topics, rng=np.random.default_rng(0))
    placed = vectors @ axes[strengths > 1e-6].T
    lengths = np.linalg.norm(placed, axis=1, keepdims=True)
    return np.asarray(placed / np.where(lengths > 1e-6, lengths, np.inf))


def dense_links(vectors: Floats, threshold: float) -> Links:
    sieve = Sieve(threshold)

    def search(part: slice) -> Links:
        sieve.check()
        cosines = vectors[part] @ vectors[part.start :].T
        left, right = np.nonzero(np.triu(cosines >= threshold - ROUNDING, 1))
        return sieve.keep(left + part.start, right + part.start, cosines[left, right])

    rows = _CELLS_PER_BATCH // len(vectors) + 1
    return Links.join(parallel_map(search, batches(len(vectors), rows)))
