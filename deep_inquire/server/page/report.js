// The report. The server renders it, with the same code as the HTML export.

import { request } from "./api.js";
import { el, field, guarded, select, throttled } from "./dom.js";
import "./viewer.js";

const FORMATS = { pdf: "PDF", docx: "Word", html: "Web page", md: "Markdown", xlsx: "Excel", csv: "CSV", json: "JSON", bibtex: "BibTeX", ris: "RIS", csl: "CSL JSON" };
const STYLES = { simple: "Simple", apa: "APA", mla: "MLA", chicago: "Chicago", ieee: "IEEE" };
const GROWING = ["UL", "OL", "DETAILS"];

export class ReportView {
  constructor(path) {
    this.started = false;
    this.text = el("div.report");
    this.wait = el("p.waiting", { hidden: true });
    this.element = el("section", { "aria-label": "Report" }, this.text, this.wait);
    this.load = throttled(async () => {
      const template = document.createElement("template");
      template.innerHTML = await (await request(`${path}/report`)).text();
      patch(this.text, [...template.content.children]);
    }, 250);
  }

  refresh() {
    this.started = true;
    this.load();
  }

  waiting(running) {
    this.wait.hidden = !running;
    this.wait.textContent = this.started ? "Writing and checking…" : "Working. You can leave this page and come back.";
  }
}

/** Replaces only what changed, so that the focus stays and the appendix stays open as the report grows. */
function patch(container, parts) {
  parts.forEach((part, index) => {
    const old = container.children[index];
    const sent = part.outerHTML;
    if (old?.sent === sent) return;
    if (old?.tagName === part.tagName && GROWING.includes(part.tagName)) {
      patch(old, [...part.children]);
      old.sent = sent;
      return;
    }
    for (const each of [part, ...part.children]) each.sent = each.outerHTML;
    if (!old) container.append(part);
    else if (old.tagName === "DETAILS") old.before(part);
    else old.replaceWith(part);
  });
  [...container.children].slice(parts.length).forEach((extra) => extra.remove());
}

export function exportMenu(path) {
  const style = select("cite", STYLES, "simple");
  const download = async (format) => {
    const response = await request(`${path}/export?format=${format}&cite=${style.value}`);
    const name = response.headers.get("Content-Disposition").split('"')[1];
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    menu.open = false;
  };
  const menu = el("details.menu", { onkeydown: ({ key }) => { if (key === "Escape") menu.open = false; } },
    el("summary.button", {}, "Export"),
    el("div.card", {}, field("Citation style", style), el("div.grid", {},
      Object.entries(FORMATS).map(([format, name]) => el("button", { onclick: guarded(() => download(format)) }, name)))));
  return menu;
}
