// A grid while its cells arrive, and the form that adds a column. The report then takes the table's place.

import { startJob } from "./api.js";
import { el, fill, guarded, link } from "./dom.js";

export class GridView {
  constructor(runId) {
    this.cells = new Map();
    this.boxes = new Map();
    this.changed = new Set();
    this.calls = el("p.notice", { hidden: true });
    this.table = el("div.live-grid", { tabindex: 0, role: "region", "aria-label": "Cells so far" });
    const column = el("input", { required: true, "aria-label": "New column", placeholder: "A metric, a formula or a question" });
    const again = (...columns) => startJob({ kind: "grid", earlier: runId, columns });
    this.retry = el("button", { type: "button", onclick: guarded(() => again()) }, "Try the unfinished cells again");
    this.form = el("form.row.add-column", { onsubmit: guarded(() => again(column.value)) },
      column, el("button", {}, "Add the column"), this.retry);
    this.element = el("section.grid-job", { hidden: true }, this.calls, this.form, this.table);
  }

  apply(kind, data) {
    if (kind === "PROGRESS" && data.message.startsWith("This grid")) fill(this.calls, data.message);
    for (const cell of (kind === "REPORT_DATA" && data.cells) || []) {
      this.cells.set(cell.id, cell);
      this.changed.add(cell.id);
    }
  }

  draw(running, reported) {
    this.element.hidden = !this.cells.size;
    const cells = [...this.cells.values()];
    this.form.hidden = running || !(reported || cells.some((cell) => !cell.unfinished));
    this.calls.hidden = !(running && this.calls.firstChild);
    this.retry.hidden = !(reported && cells.some((cell) => cell.unfinished));
    this.table.classList.toggle("filling", running);
    if ([...this.changed].some((id) => !this.boxes.has(id))) this.layOut();
    // Only the cells that changed, so that a reader keeps their place.
    for (const id of this.changed) show(this.boxes.get(id), this.cells.get(id));
    this.changed.clear();
  }

  layOut() {
    const rows = [];
    for (const cell of this.cells.values()) {
      (rows[cell.row_number] ??= [])[cell.column_number] = cell;
      if (!this.boxes.has(cell.id)) this.boxes.set(cell.id, el("td"));
    }
    fill(this.table, el("table", {},
      el("thead", {}, el("tr", {}, el("td"), rows[0].map(({ column }) => el("th", { scope: "col" }, column)))),
      el("tbody", {}, rows.map((cells) =>
        el("tr", {}, el("th", { scope: "row" }, cells[0].row), cells.map(({ id }) => this.boxes.get(id)))))));
  }
}

function show(box, { text, missing, period, note, source, page, value, unfinished }) {
  box.className = unfinished ? "unfinished" : value === null ? "" : "number";
  fill(box,
    text && el("span", {}, link(text, source && page ? `${source}#page=${page}` : source)),
    [period, note, missing].filter(Boolean).map((said) => el("small", {}, said)));
}
