"""The last step of a build: evaluating each table, unless an earlier build has."""

from collections.abc import Callable, Mapping
from functools import partial

from colloc_tui.keys import key_of
from colloc_tui.store.manifest import StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.progress import Progress
from colloc_tui.study.runner import run_for_tables
from colloc_tui.study.scoring import AddedScores
from colloc_tui.study.study import Place, Study
from colloc_tui.study.surveying import Surveyor
from colloc_tui.study.table_task import Evaluated, EvaluationPlan, TableTask, run_table_task
from colloc_tui.work import Cluster


def evaluate_tables(
    study: Study,
    plan: EvaluationPlan,
    surveyor: Surveyor,
    added: Mapping[Place, AddedScores],
    writer: Writer,
    cluster: Cluster | None,
    progress: Progress,
) -> tuple[dict[Place, tuple[StoredTable, Evaluated | None]], list[str]]:
    """Each table with its evaluation, and the keys of the steps that a later build can use."""
    tables, unstored = surveyor.tables, surveyor.unstored
    missing_last = {place for place, table in study.tables().items() if table.options.missing}
    standards_key = plan.standards.key
    plan_key = key_of(plan.thresholds, plan.measures, list(plan.formulas.items()))
    # Evaluations with one base key differ only in their thresholds and measures, so a later one
    # can take rankings from an earlier one.
    base_keys = {p: key_of(t.key, standards_key, p in missing_last) for p, t in tables.items()}
    keys = {p: key_of(key, plan_key, added[p].definitions) for p, key in base_keys.items()}
    outcomes: dict[str, tuple[StoredTable, Evaluated | None]] = {}
    undone = []
    for key, place in {key: place for place, key in keys.items()}.items():
        table, done = tables[place], writer.finished(key, Evaluated)
        if table.key not in unstored and (done or table.skipped):
            outcomes[key] = table, done
        else:
            undone.append(place)

    def task(number: int) -> Callable[[], tuple[StoredTable, Evaluated]]:
        place = undone[number]
        table, earlier = tables[place], writer.finished(base_keys[place], Evaluated)
        rows = unstored.get(table.key)
        if sum(each.key == table.key for each in tables.values()) == 1:
            unstored.pop(table.key, None)  # Its memory is free as soon as the task ends.
        own = TableTask(
            writer.data,
            table,
            rows,
            plan,
            added[place],
            place in missing_last,
            keys[place],
            earlier,
        )
        return partial(run_table_task, own)

    sizes = [tables[place].rows for place in undone]
    for stored, evaluated in run_for_tables("Evaluating", sizes, task, cluster, progress):
        outcomes[evaluated.evaluation.key] = stored, evaluated
    step_keys = []
    for place, base_key in base_keys.items():
        if latest := outcomes[keys[place]][1]:
            writer.record_latest(base_key, latest, latest.evaluation.files)
            step_keys += [base_key, keys[place]]
    return {place: outcomes[key] for place, key in keys.items()}, step_keys
