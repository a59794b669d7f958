"""What a repeated run found that the runs before it did not."""

from collections.abc import Iterator

from deep_inquire.planner.state.run import Run
from deep_inquire.store.runs import Store
from deep_inquire.types.runs import Report
from deep_inquire.verify.differences import differences

_RUNS_BACK = 20


def changes_since(run: Run) -> tuple[str, ...] | None:
    """One line a change, or None if there is no run to compare with. It blocks."""
    if not run.request.baseline:
        return None
    with Store(run.settings) as store:
        earlier = list(_earlier(store, run.request.baseline))
    if not earlier:
        return None
    return differences(run.request.question, run.pool.passages, run.pool.figures, earlier)


def _earlier(store: Store, run_id: str) -> Iterator[Report]:
    """Newest first. The baseline alone would make news of a source that it could not reach."""
    for _ in range(_RUNS_BACK):
        if run_id not in store:
            return
        yield store.report(run_id)
        run_id = store.request(run_id).baseline
