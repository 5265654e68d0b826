"""The definitions of the contexts as plain loops, which share nothing with the product."""

from collections import Counter


def signatures(sentences, context):
    """Each sentence is a list of (word, head, relation)."""
    if context.startswith("syntactic"):
        return _syntactic(sentences, context.partition(":")[2])
    words = [[word for word, _, _ in sentence] for sentence in sentences]
    if context == "sentence":
        return _sentence(words)
    return _span(words, *(int(side[1:]) for side in context.split("/")))


def _span(sentences, left, right):
    f, f1, f2 = Counter(), Counter(), Counter(word for each in sentences for word in each)
    for sentence in sentences:
        for node in set(sentence):
            places = [place for place, word in enumerate(sentence) if word == node]
            after = {at + step for at in places for step in range(1, right + 1)}
            before = {at - step for at in places for step in range(1, left + 1)}
            for place, word in enumerate(sentence):
                if place in after or (place in before and word != node):
                    f[node, word] += 1
                    f1[node] += 1
    return {(a, b): (n, f1[a], f2[b], f2.total()) for (a, b), n in f.items()}


def _sentence(sentences):
    sets = [set(sentence) for sentence in sentences]
    f = Counter((a, b) for words in sets for a in words for b in words if a != b)
    holding = Counter(word for words in sets for word in words)
    return {(a, b): (n, holding[a], holding[b], len(sets)) for (a, b), n in f.items()}


def _syntactic(sentences, wanted):
    pairs = [
        (sentence[head - 1][0], word)
        for sentence in sentences
        for word, head, relation in sentence
        if head and relation not in ("root", "punct") and wanted in ("", relation)
    ]
    if not wanted:
        pairs += [(b, a) for a, b in pairs]
    f1, f2 = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return {(a, b): (n, f1[a], f2[b], len(pairs)) for (a, b), n in Counter(pairs).items()}
