// The tree of steps. Rows are changed in place, so that focus stays where it is.

import { api } from "./api.js";
import { el, fill, guarded, toast } from "./dom.js";
import { nodePanel } from "./evidence.js";

const MARKS = { pending: "○", running: "●", complete: "✓", failed: "✗", cancelled: "–" };

export class Tree {
  constructor(path) {
    this.path = path;
    this.rows = new Map();
    this.root = el("ul.tree");
    this.panel = el("aside.proof", { popover: true, "aria-label": "Step" });
    this.element = el("section", { "aria-label": "Steps" }, el("h2", {}, "Steps"), this.root, this.panel);
  }

  put(node) {
    const row = this.rows.get(node.node_id) ?? this.add(node);
    row.node = node;
    row.item.className = `${node.node_type} ${node.status}`;
    fill(row.button,
      el("span.mark", { role: "img", "aria-label": node.status }, MARKS[node.status] ?? "·"),
      el("span.title", {}, node.title, node.detail && el("small", {}, node.detail)));
  }

  add({ node_id: id, parent_id: parent, order }) {
    const button = el("button.node", { onclick: guarded(() => this.open(id, button)) });
    const steer = (action, text, done) => el("button.small", {
      onclick: guarded(async () => {
        await api(`${this.path}/nodes/${id}/${action}`, "POST");
        toast(done);
      }),
    }, text);
    const controls = id.startsWith("step-") ? {
      stop: steer("stop", "Stop", "Stopping this branch. What it found is kept."),
      deepen: steer("deepen", "Go deeper", "This branch will go deeper after the current round."),
    } : {};
    const children = el("ul");
    const item = el("li", { "data-node": id }, el("div.row", {}, button, Object.values(controls)), children);
    // Siblings can arrive out of order: a follow-up may be planned before its branch's summary.
    const list = this.rows.get(parent)?.children ?? this.root;
    const later = [...list.children].find((sibling) => this.rows.get(sibling.dataset.node).node.order > order);
    list.insertBefore(item, later ?? null);
    this.rows.set(id, { item, button, children, ...controls });
    return this.rows.get(id);
  }

  draw(running) {
    const steerable = running && !this.rows.has("report");
    for (const { node, stop, deepen } of this.rows.values()) {
      if (!stop) continue;
      stop.hidden = !steerable || !["pending", "running"].includes(node.status);
      deepen.hidden = !steerable || node.status === "cancelled";
    }
  }

  async open(id, source) {
    const close = el("button.close", { autofocus: true, onclick: () => this.panel.hidePopover() }, "Close");
    fill(this.panel, close, nodePanel(await api(`${this.path}/nodes/${id}`)));
    this.panel.showPopover({ source });
    this.panel.scrollTop = 0;
  }
}
