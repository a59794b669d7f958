"""A run in this process, with commands given at chosen events."""

from deep_inquire import Settings
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.resuming import resume_request
from deep_inquire.planner.service import local_planner
from deep_inquire.types.runs import Command, Options


class Steered:
    def __init__(self, question, **options):
        self.request = new_request(question, Options(**options), Settings())
        self.id = self.request.run_id

    async def attempt(self, **moments):
        """At the first event of each node, as `step_2`, it gives that list of (action, node)."""
        async with local_planner(Settings(max_iterations=2, max_articles=2)) as planner:
            store = planner.store
            request = resume_request(store, self.id) if self.id in store else self.request
            async for event in planner.events(request, store.length(self.id)):
                for action, node in moments.pop(
                    event.data.get("node_id", "").replace("-", "_"), ()
                ):
                    planner.command(Command(run_id=self.id, action=action, node_id=node))
            self.events, self.report = store.events(self.id), store.report(self.id)
        assert not moments
        return self.report

    def steps_under(self, parent):
        tree = self.report.tree
        return [n for n in tree if n.parent_id == parent and n.node_id.startswith("step-")]

    def node(self, node_id):
        return next(node for node in self.report.tree if node.node_id == node_id)

    @property
    def outcomes(self):
        last = {e.data["id"]: e.data for e in self.events if e.kind == "STEERED"}
        return [(one["action"], one["node_id"], one["state"]) for one in last.values()]
