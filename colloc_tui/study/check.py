"""How a study's inputs are read, without counting, ranking or storing anything."""

from colloc_tui.formats.facts import Fact
from colloc_tui.store.manifest import StoredTable
from colloc_tui.study.inputs import (
    Golds,
    asking_for,
    check_names,
    joined_scores,
    other_inputs,
    unread_tables,
)
from colloc_tui.study.rules import settle
from colloc_tui.study.study import Study, describe
from colloc_tui.study.survey import survey_table


def check_study(study: Study) -> dict[str, list[Fact]]:
    """The facts of each input. It raises the questions that a build would, before counting."""
    with asking_for(study):
        golds = Golds.of(study)
        tables, stored, surveys = {}, [], {}
        for (corpus, context), unread in unread_tables(study).items():
            table, name = unread.read(), describe(unread.source.source)
            surveys[f"{name} ({corpus}, {context})"] = survey_table(
                table, golds.by_name, study.keep_case, None
            )
            stored.append(StoredTable(unread.key).describing(table))
            facts = table.origin.facts if table.origin else []
            notes = [Fact("note", note) for note in table.notes]
            tables[f"table {corpus}, {context}"] = [Fact("file", name), *facts, *notes]
        check_names(study, stored)
        golds.ask(surveys)
    inputs = {}
    for name, gold in golds.by_name.items():
        # What a corpus has of a gold standard shows only when it is counted.
        gold = gold if study.texts() else settle(name, gold, surveys).gold
        file = Fact("file", describe(study.golds[golds.owners[name]].source))
        inputs[f"gold {name}"] = [file, *gold.facts, *(Fact("note", note) for note in gold.notes)]
    return inputs | tables | other_inputs(study, joined_scores(study))
