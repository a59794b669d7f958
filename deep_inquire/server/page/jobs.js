// The forms for an analyst's jobs. Each starts a run, which is then shown like any other.

import { api, startJob, upload } from "./api.js";
import { el, field, fill, guarded } from "./dom.js";

const COMPANY = { name: "company", label: "Company or ticker", required: true };
const PERIOD = { name: "period", label: "Period, if not the latest", placeholder: "Q2 FY2024" };
const ESTIMATES = { name: "estimates", label: "Your own prices or estimates: CSV or a workbook", type: "file" };

const JOBS = {
  grid: {
    name: "Grid",
    lede: "Companies or documents side by side. Each cell has its source, or the reason that it is empty.",
    fields: [
      { name: "rows", label: "Rows: a company or a file's name on each line", type: "lines", required: true, placeholder: "Apple\nNvidia" },
      { name: "columns", label: "Columns: a metric, a formula or a question on each line", type: "lines", required: true, placeholder: "revenue\nfree cash flow / revenue" },
      { ...PERIOD, label: "Period, if not the latest twelve months", placeholder: "FY2024" },
      ESTIMATES,
    ],
  },
  statements: {
    name: "Statements",
    lede: "The three statements in the company's own lines, joined across its filings.",
    fields: [COMPANY, { ...PERIOD, placeholder: "2021 to 2024" }, { name: "quarterly", label: "Quarters, not years", type: "checkbox" }],
  },
  diff: {
    name: "Redline",
    lede: "What was added, removed and reworded. Give two files, or a company and two years.",
    fields: [
      { name: "old", label: "The older file", type: "file" },
      { name: "new", label: "The newer file", type: "file" },
      { ...COMPANY, label: "Or a company", required: false },
      { name: "old", label: "From the year", placeholder: "2023" },
      { name: "new", label: "To the year", placeholder: "2024" },
      { name: "section", label: "Section, if not all of it", placeholder: "1A" },
    ],
  },
  guidance: {
    name: "Guidance",
    lede: "Each range that was issued, how it moved, and the result against it.",
    fields: [COMPANY, { ...PERIOD, placeholder: "FY2024" }],
  },
  note: {
    name: "Earnings note",
    lede: "One page on a quarter: results against guidance and last year, segments, and management's reasons.",
    fields: [COMPANY, PERIOD, ESTIMATES],
  },
};

export async function show(main, named) {
  const kind = Object.hasOwn(JOBS, named) ? named : "grid";
  const { name, lede, fields } = JOBS[kind];
  const server = await api("/api/server");
  const controls = fields.map(control);
  const documents = el("input", { type: "file", multiple: true });
  const submit = el("button.primary", {}, "Run");
  const failure = el("p.notice.warn", { role: "alert", hidden: true });

  const send = async () => {
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const data = new FormData(form);
      const body = { kind, folders: data.getAll("folders"), no_web: data.has("no_web") };
      body.uploads = await Promise.all([...documents.files].map(upload));
      for (const [index, { name, type }] of fields.entries()) {
        const value = await valueOf(controls[index], type);
        if (value && type === "file") body.uploads.push(value);
        if (value) body[name] ??= value;
      }
      await startJob(body);
    } catch (error) {
      failure.hidden = false;
      failure.textContent = error.message;
    } finally {
      submit.disabled = false;
    }
  };
  const form = el("form.card", { onsubmit: guarded(send) },
    fields.map(({ label, type }, index) =>
      type === "checkbox" ? el("label.tick", {}, controls[index], label) : field(label, controls[index])),
    field("Filings and releases of your own. With none, they are fetched from the SEC", documents),
    server.folders.map((folder) => tick("folders", `Read the folder “${folder}”`, folder)),
    el("div.row", {}, tick("no_web", "Use only my files, not the web"), el("span.spacer"), submit));

  document.title = `${name} · Deep Inquire`;
  fill(main, el("div.memo", {},
    el("nav.tabs", { "aria-label": "Jobs" }, Object.entries(JOBS).map(([each, job]) =>
      el("a", { href: `#/jobs/${each}`, "aria-current": each === kind && "page" }, job.name))),
    el("h1", {}, name), el("p.lede", {}, lede), form, failure));
}

function control({ type = "text", required = false, placeholder }) {
  return type === "lines" ? el("textarea", { rows: 4, required, placeholder }) : el("input", { type, required, placeholder });
}

function tick(name, label, value) {
  return el("label.tick", {}, el("input", { type: "checkbox", name, value }), label);
}

function valueOf(input, type) {
  if (type === "file") return input.files.length && upload(input.files[0]);
  if (type === "checkbox") return input.checked;
  if (type === "lines") return input.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return input.value.trim();
}
