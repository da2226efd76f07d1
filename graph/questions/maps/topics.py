"""Groups a map's papers into topics.

Two papers are alike if one cites the other, if they share references and citers, if their titles
share words, or if their neighbours' titles do. Each paper is linked to those most like it, and the
Louvain method finds the communities.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.model.papers import Paper
from citewalk.graph.questions.maps.topic_labels import stems

Matrix = NDArray[np.float64]

_CITATION, _NEIGHBOURS, _WORDS, _CONTEXT = 0.4, 2.0, 0.5, 1.0
_NEAREST, _RESOLUTION, _SEED = 8, 1.2, 0
_SMALLEST = 5


def find_topics(neighbours: Mapping[str, set[str]], papers: Mapping[str, Paper]) -> list[list[str]]:
    """Group the keys of `neighbours`. A paper that is like no other gets no topic."""
    ids = sorted(neighbours)
    near = papers.keys() & set(chain(ids, *neighbours.values()))
    words = {paper: stems(papers[paper].title or "") for paper in near}
    linked = np.array([[other in neighbours[paper] for other in ids] for paper in ids], np.float64)
    linked = np.maximum(linked, linked.T)
    degrees = np.sqrt(linked.sum(axis=1) + 1)
    context = [Counter(chain(*(words.get(other, ()) for other in neighbours[p]))) for p in ids]
    titles, contexts = _cosines([words[paper] for paper in ids]), _correlations(context)
    likeness = np.round(
        _CITATION * linked / np.outer(degrees, degrees)
        + _NEIGHBOURS * _cosines([neighbours[paper] | {paper} for paper in ids])
        + _WORDS * titles
        + _CONTEXT * contexts,
        6,
    )
    np.fill_diagonal(likeness, 0)
    groups = _communities(likeness)
    smallest = min(_SMALLEST, max(map(len, groups), default=0))
    large = [group for group in groups if len(group) >= max(2, smallest)]
    topics = [list(group) for group in large]
    for place in set(range(len(ids))).difference(*large) if large else ():
        closeness = [round(float(likeness[place, group].mean()), 9) for group in large]
        if max(closeness):
            topics[closeness.index(max(closeness))].append(place)
    return [[ids[place] for place in sorted(topic)] for topic in topics]


def _communities(likeness: Matrix) -> list[list[int]]:
    import networkx as nx

    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :_NEAREST].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(nearest) for b in row if likeness[a, b]}
    network: nx.Graph[int] = nx.empty_graph(len(likeness))
    network.add_weighted_edges_from((a, b, float(likeness[a, b])) for a, b in sorted(pairs))
    found = nx.community.louvain_communities(network, resolution=_RESOLUTION, seed=_SEED)
    return sorted(map(sorted, found))


def _columns_for_shared(holders: Counter[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(sorted(f for f in holders if holders[f] > 1))}


def _correlations(counts: Sequence[Counter[str]]) -> Matrix:
    """Return the correlation of each pair's word counts, with negative values set to 0."""
    places = _columns_for_shared(Counter(chain(*counts)))
    vectors = np.zeros((len(counts), len(places)))
    for row, own in zip(vectors, counts, strict=True):
        known = [word for word in own if word in places]
        row[[places[word] for word in known]] = [own[word] for word in known]
    vectors = np.sqrt(vectors / np.maximum(vectors.sum(axis=1, keepdims=True), 1))
    vectors = np.round(vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True), 9)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    products: Matrix = vectors @ vectors.T
    return products.clip(min=0)


def _cosines(features: Sequence[Collection[str]]) -> Matrix:
    """Return the cosine similarity of each pair. Common features weigh less, as in TF-IDF."""
    holders = Counter(feature for own in features for feature in own)
    shared = _columns_for_shared(holders)
    vectors = np.zeros((len(features), len(shared)))
    for row, own in zip(vectors, features, strict=True):
        row[[shared[feature] for feature in own if feature in shared]] = 1
    vectors *= np.log((len(features) + 1) / np.array([holders[name] for name in shared]))
    alone = np.array([len(own) for own in features]) - np.count_nonzero(vectors, axis=1)
    lengths = np.sqrt((vectors**2).sum(axis=1) + alone * np.log(len(features) + 1) + 1e-9)
    vectors /= lengths[:, None]
    return vectors @ vectors.T
