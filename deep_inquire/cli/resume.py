"""`deep-inquire resume`."""

from dataclasses import replace

from deep_inquire.cli.forget import finish_forgetting
from deep_inquire.cli.output import JsonFlag, RunArgument
from deep_inquire.cli.run_options import InProcessFlag


def resume(run: RunArgument, in_process: InProcessFlag = False, json: JsonFlag = False) -> None:
    """Finish an interrupted, cancelled, failed or partial run, repeating no finished work.

    A report that was cut off goes on from its last sentence, and one that ended in a fault is
    written anew.
    """
    from deep_inquire.cli.display import new_display
    from deep_inquire.cli.running import run_once
    from deep_inquire.planner.resuming import resume_request
    from deep_inquire.settings import Settings
    from deep_inquire.store.runs import Store

    finish_forgetting(settings := Settings())
    with Store(settings) as store:
        request = resume_request(store, store.find(run))
        if "approval" in store.journal(request.run_id):
            request = replace(request, options=replace(request.options, review=False))
    run_once(request, settings, new_display(json=json), in_process=in_process)
