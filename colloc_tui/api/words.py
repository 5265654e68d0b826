"""Looking a word or a pair up in a corpus, with nothing built first."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from colloc_tui.cache import Cache
from colloc_tui.counting.contexts import SYNTACTIC, canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, NODE_F
from colloc_tui.measures.choice import Offer, check_wanted
from colloc_tui.measures.registry import match_measure
from colloc_tui.printing import listed
from colloc_tui.store.manifest import Manifest
from colloc_tui.study.at_hand import CorpusAtHand
from colloc_tui.study.progress import Progress
from colloc_tui.study.reading import Reading
from colloc_tui.study.sources import study_of
from colloc_tui.study.study import Study
from colloc_tui.study.subcorpora import Readers, Subcorpora
from colloc_tui.views.concordance import concordance_in
from colloc_tui.views.content import ViewContent
from colloc_tui.views.defaults import USUAL_SPAN, listed_names
from colloc_tui.views.selection import FIRST_MEASURES, Selection
from colloc_tui.views.show import arranged
from colloc_tui.views.word import entry_of
from colloc_tui.views.word_rows import counted_rows, is_from_counts


def needs_no_build(study: Study, selection: Selection) -> bool:
    """Marks and some measures come from tables. All else comes from the text."""
    has_text = all(text.format != "ngrams" for text in study.texts().values())
    if study.tables() or not has_text:
        return False
    if selection.view == "concordance":
        return True
    measures = Offer([*COUNTS, NODE_F], study.formulas).definitions()
    is_plain = all(name in measures and is_from_counts(measures[name]) for name in study.formulas)
    return is_plain and not (study.golds or study.added_names)


def corpora_of(study: Study, progress: Progress) -> dict[str, CorpusAtHand]:
    """Parses and splits them if the study says so."""
    with closing(Cache()) as cache:
        parts = Subcorpora(study, Readers(cache), None, progress)
    return CorpusAtHand.all_of(replace(study, corpora=parts.corpora))


def corpora_for(manifest: Manifest, path: Path) -> dict[str, CorpusAtHand]:
    """Those of a study file, or a lone corpus, for results that were built elsewhere."""
    study = study_of(path, Reading.of({}))
    study = replace(study, keep_case=manifest.keep_case)
    corpora, counted = corpora_of(study, lambda _: None), [*manifest.tokens]
    if not corpora.keys() & counted:
        raise InputError.at(path, None, f"it has no running text called {listed(counted, 'or')}.")
    return corpora


def looked_up(
    study: Study, selection: Selection, progress: Progress
) -> tuple[Selection, ViewContent]:
    """The view `word` or `concordance`, and the selection as it was understood."""
    corpora = corpora_of(study, progress)
    names = listed_names("corpus", selection["corpus"], list(corpora)) or [*corpora][:1]
    contexts = [canonical_context(c) for text in selection["context"] for c in text.split(",")]
    if max(map(len, (names, contexts, selection["threshold"]))) > 1:
        raise InputError(f"The view {selection.view} shows one setting at a time.")
    corpus = corpora[names[0]]
    context = contexts[0] if contexts else SYNTACTIC if corpus.index().is_parsed else USUAL_SPAN
    selection = selection.changed(corpus=corpus.name, context=context)
    if selection.view == "concordance":
        content = concordance_in(corpus, selection)
        return selection, replace(content, setting=f"{corpus.name} · {context}")
    measures = Offer([*COUNTS, NODE_F], study.formulas).definitions()
    wanted = selection.measures or FIRST_MEASURES
    check_wanted(wanted[:1], measures)
    if not (name := match_measure(wanted[0], measures)):
        raise InputError("The view word takes one measure.")
    selection = selection.changed(ranked_by=name, threshold=selection["threshold"] or 1)
    content = entry_of(counted_rows(corpus, selection, measures[name].measure()), selection)
    setting = f"{corpus.name} · {context} · f ≥ {selection.threshold}"
    return selection, replace(arranged(content, selection), setting=setting)
