// The tree of steps. Rows are changed in place, so that focus stays where it is.

import { api } from "./api.js";
import { el, fill, guarded } from "./dom.js";
import { nodePanel } from "./evidence.js";

const MARKS = { pending: "○", running: "●", complete: "✓", failed: "✗", cancelled: "–" };

export class Tree {
  constructor(path) {
    this.path = path;
    this.rows = new Map();
    this.steered = new Map();  // the last word on each step, from any tab
    this.stopped = new Set();
    this.root = el("ul.tree");
    this.panel = el("aside.proof", { popover: true, "aria-label": "Step" });
    this.element = el("section", { "aria-label": "Steps" }, el("h2", {}, "Steps"), this.root, this.panel);
  }

  apply(kind, data) {
    if (kind.startsWith("TREE_NODE_")) this.put(data);
    else if (kind === "STEERED" && data.state !== "refused") {
      this.steered.set(data.node_id, data);
      if (data.action === "stop") this.stopped.add(data.node_id);
    } else if (kind === "ATTEMPT_STARTED" && data.rewrites) {
      this.rows.get("report")?.item.remove();
      this.rows.delete("report");
    }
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
    const steer = (action, text) =>
      el("button.small", { onclick: guarded(() => api(`${this.path}/nodes/${id}/${action}`, "POST")) }, text);
    const controls = id.startsWith("step-") ? { stop: steer("stop", "Stop"), deepen: steer("deepen", "Go deeper") } : {};
    const said = controls.stop && el("p.steered", { role: "status", hidden: true });
    const children = el("ul");
    const item = el("li", { "data-node": id }, el("div.row", {}, button, Object.values(controls)), said, children);
    // Siblings can arrive out of order: a follow-up may be planned before its branch's summary.
    const list = this.rows.get(parent)?.children ?? this.root;
    const later = [...list.children].find((sibling) => this.rows.get(sibling.dataset.node).node.order > order);
    list.insertBefore(item, later ?? null);
    this.rows.set(id, { item, button, said, children, ...controls });
    return this.rows.get(id);
  }

  draw(running) {
    const steerable = running && !this.rows.has("report");
    for (const { node, stop, deepen, said } of this.rows.values()) {
      if (!stop) continue;
      const last = this.steered.get(node.node_id);
      // A finished step can still be stopped: it then gets no follow-ups.
      stop.hidden = !steerable || this.isStopped(node.node_id);
      deepen.hidden = stop.hidden || last?.state === "waiting";
      said.hidden = !last;
      if (last && said.textContent !== last.message) said.textContent = last.message;
    }
  }

  isStopped(id) {
    return this.rows.has(id) && (this.stopped.has(id) || this.isStopped(this.rows.get(id).node.parent_id));
  }

  async open(id, source) {
    const close = el("button.close", { autofocus: true, onclick: () => this.panel.hidePopover() }, "Close");
    fill(this.panel, close, nodePanel(await api(`${this.path}/nodes/${id}`)));
    this.panel.showPopover({ source });
    this.panel.scrollTop = 0;
  }
}
