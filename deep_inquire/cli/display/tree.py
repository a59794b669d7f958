"""The tree of a run's steps, drawn for a terminal."""

from rich.spinner import Spinner
from rich.text import Text
from rich.tree import Tree

from deep_inquire.store.views import RunView
from deep_inquire.types.runs import TreeNode

_MARKS = {
    "pending": ("○", "dim"),
    "running": ("●", "cyan"),
    "complete": ("✓", "green"),
    "failed": ("✗", "red"),
    "cancelled": ("–", "yellow"),
}
SPINNER = Spinner("dots", style="cyan")


def draw_tree(view: RunView, *, now: float | None = None) -> Tree | Text:
    """With `now`, the live form: spinners turn, and finished branches are folded."""

    def grow(branch: Tree, node: TreeNode) -> Tree:
        for child in view.children(node.node_id):
            is_detail = child.node_id.startswith(("tool-", "observation-", "summary-"))
            if now is None or not is_detail or node.status == "running":
                grow(branch.add(_label(child, now)), child)
        return branch

    roots = view.children(None)
    return grow(Tree(_label(roots[0], now), guide_style="dim"), roots[0]) if roots else Text()


def _label(node: TreeNode, now: float | None) -> Text:
    mark = Text(*_MARKS[node.status])
    if now is not None and node.status == "running":
        mark = Text(SPINNER.frames[int(now * 12) % len(SPINNER.frames)], "cyan")
    title = " ".join(node.title.split())
    if now is not None and len(title) > 72:
        title = title[:71] + "…"
    label = Text.assemble(mark, " ", no_wrap=now is not None, overflow="ellipsis")
    if now is None:
        label.append(f"{node.node_id} ", "dim")
    label.append(title, "bold" if node.parent_id is None else "")
    return label.append(f"  {node.detail}" if node.detail else "", "dim")
