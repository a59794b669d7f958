// A run's place in its thread: the questions before it, how it was read, and its follow-ups.

import { api } from "./api.js";
import { el, fill, guarded } from "./dom.js";
import { STATUS } from "./status.js";

const LIMITS = {
  no_web: "only your files", no_memory: "no memory", allow_sites: "the allowed sites", block_sites: "the blocked sites",
  since: "the earliest date", until: "the latest date", as_of: "the as-of date",
  max_cost: "the cost limit", max_tokens: "the token limit", max_time: "the time limit",
  strict: "leaving out unverified sentences", min_confidence: "the least confidence", depth: "the depth",
};

export class Thread {
  constructor(path, question) {
    Object.assign(this, { path, question });
    this.earlier = el("nav.thread", { "aria-label": "Earlier questions", hidden: true });
    this.reading = el("p.where.reading", { dir: "auto", hidden: true });
    this.later = el("nav.thread.later", { "aria-label": "Follow-ups", hidden: true });
    this.kept = el("p.where", { hidden: true });
    guarded(() => this.load())();
  }

  async load() {
    const { earlier, follow_ups, limits } = await api(`${this.path}/thread`);
    list(this.earlier, "Follows", earlier);
    list(this.later, "Follow-ups", follow_ups);
    this.kept.hidden = !limits.length;
    this.kept.textContent = `A follow-up keeps: ${limits.map((name) => LIMITS[name] ?? name).join(", ")}.`;
  }

  /** The tree's root holds the question in full. */
  apply(kind, { node_id, title }) {
    if (!kind.startsWith("TREE_NODE_") || node_id !== "plan") return;
    this.reading.hidden = title === this.question;
    fill(this.reading, "Read as: ", el("b", {}, title));
  }
}

function list(element, heading, runs) {
  element.hidden = !runs.length;
  fill(element, el("span.where", {}, heading), el("ol", {}, runs.map(({ id, question, status }) =>
    el("li", {}, el("a", { href: `#/run/${id}`, dir: "auto" }, question),
      status !== "complete" && el("small", {}, ` · ${STATUS[status]?.name ?? status}`)))));
}
