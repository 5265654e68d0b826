"""Contexts with relations and classes, and a pair's details, as plain loops over tokens."""

from collections import Counter, defaultdict, namedtuple
from fnmatch import fnmatchcase

# `word` is whatever is counted.
Token = namedtuple("Token", "word form tag head relation")
Sentence = namedtuple("Sentence", "document tokens")


def table(sentences, base, relations=(), node_tags=(), collocate_tags=()):
    """For each pair of words: f, f1, f2, N, pos1, pos2, relation, phrase, docs and node_f."""

    def is_node(token):
        return not node_tags or token.tag in node_tags

    def is_collocate(token):
        return not collocate_tags or token.tag in collocate_tags

    uses, f1, f2, size = defaultdict(list), Counter(), Counter(), 0
    for sentence in sentences:
        tokens = sentence.tokens
        if base == "syntactic":
            links = _arcs(tokens, relations)
            size += len(links)
            f1.update(tokens[a].word for a, _ in links if is_node(tokens[a]))
            f2.update(tokens[b].word for _, b in links if is_collocate(tokens[b]))
        elif base == "sentence":
            links = _nearest(tokens, is_node, is_collocate)
            size += 1
            f1.update({token.word for token in tokens if is_node(token)})
            f2.update({token.word for token in tokens if is_collocate(token)})
        else:
            links = _in_spans(tokens, is_node, *(int(side[1:]) for side in base.split("/")))
            size += len(tokens)
            f1.update(tokens[a].word for a, _ in links)
            f2.update(token.word for token in tokens if is_collocate(token))
        for a, b in sorted(links):
            if is_node(tokens[a]) and is_collocate(tokens[b]):
                uses[tokens[a].word, tokens[b].word].append((sentence, a, b))
    node_f = Counter(t.word for each in sentences for t in each.tokens if is_node(t))
    return {
        (a, b): (len(each), f1[a], f2[b], size, *_details(each), node_f[a])
        for (a, b), each in uses.items()
    }


def _labelled(tokens):
    """Each arc from both of its ends: the node's place, the collocate's, and the relation."""
    arcs = [(t.head - 1, at, t.relation) for at, t in enumerate(tokens) if t.head]
    arcs = [arc for arc in arcs if arc[2] != "punct"]
    return arcs + [(dependent, head, f"{relation}_of") for head, dependent, relation in arcs]


def _arcs(tokens, relations):
    return [
        (a, b)
        for a, b, relation in _labelled(tokens)
        if not relations
        or any(
            fnmatchcase(relation, each) and relation.endswith("_of") == each.endswith("_of")
            for each in relations
        )
    ]


def _nearest(tokens, is_node, is_collocate):
    best = {}
    for a, node in enumerate(tokens):
        for b, collocate in enumerate(tokens):
            if is_node(node) and is_collocate(collocate) and node.word != collocate.word:
                pair, place = (node.word, collocate.word), (abs(a - b), a, b)
                best[pair] = min(best.get(pair, place), place)
    return [(a, b) for _, a, b in best.values()]


def _in_spans(tokens, is_node, left, right):
    """A token goes to the last node before it that reaches it, or else to the first after it."""
    links = []
    for word in {token.word for token in tokens if is_node(token)}:
        places = [at for at, token in enumerate(tokens) if token.word == word and is_node(token)]
        for at in range(len(tokens)):
            earlier = [place for place in places if 0 < at - place <= right]
            later = [place for place in places if 0 < place - at <= left and at not in places]
            links += [(place, at) for place in (earlier[-1:] or later[:1])]
    return links


def _details(uses):
    def commonest(values):
        return Counter(values).most_common(1)[0][0] if values else None

    def wording(tokens, start, end):
        between = [token.form for token in tokens[start + 1 : end]]
        return " ".join(
            [tokens[start].form, *(between if len(between) <= 2 else "…"), tokens[end].form]
        )

    tags = commonest([(s.tokens[a].tag, s.tokens[b].tag) for s, a, b in uses])
    relations = [
        next((name for *ends, name in _labelled(s.tokens) if ends == [a, b]), None)
        for s, a, b in uses
    ]
    phrase = commonest([wording(s.tokens, min(a, b), max(a, b)) for s, a, b in uses])
    documents = len({sentence.document for sentence, _, _ in uses})
    return *tags, commonest(list(filter(None, relations))), phrase, documents
