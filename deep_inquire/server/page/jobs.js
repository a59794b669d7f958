// The forms for an analyst's jobs. Each starts a run, which is then shown like any other.

import { api, startJob, upload } from "./api.js";
import { el, field, fill, guarded, tick } from "./dom.js";
import { dropDraft, FileField, keepDraft, lastRows, saveDraft, whereToRead } from "./forms.js";

const NO_SEC = "Attach your own files: this server is not set up to fetch them from the SEC.";

const COMPANY = { name: "company", label: "Company or ticker", required: true };
const PERIOD = { name: "period", label: "Period, if not the latest", placeholder: "such as Q2 FY2024" };
const ESTIMATES = { name: "estimates", label: "Your own prices or estimates: CSV or a workbook", type: "file" };

const JOBS = {
  grid: {
    name: "Grid",
    lede: "Companies or documents side by side. Each cell has its source, or the reason that it is empty.",
    documents: "Your filings and other documents",
    fields: [
      { name: "rows", label: "Rows: a company or a file's name on each line", type: "lines", required: true, placeholder: "Apple\nNvidia" },
      { name: "columns", label: "Columns: a metric, a formula or a question on each line", type: "lines", required: true, placeholder: "revenue\nfree cash flow / revenue" },
      { ...PERIOD, label: "Period, if not the latest twelve months", placeholder: "such as FY2024" },
      ESTIMATES,
    ],
  },
  statements: {
    name: "Statements",
    lede: "The three statements in the company's own lines, joined across its filings.",
    documents: "Your annual or quarterly reports",
    fields: [COMPANY, { ...PERIOD, placeholder: "such as 2021 to 2024" }, { name: "quarterly", label: "Quarters, not years", type: "checkbox" }],
  },
  diff: {
    name: "Redline",
    lede: "What was added, removed and reworded. Give two files, or a company and two years.",
    documents: "Your copies of those reports",
    fields: [
      { name: "section", label: "Section, if not all of it", placeholder: "such as 1A, or words of a heading" },
      { heading: "Two files" },
      { name: "old", label: "The older file", type: "file" },
      { name: "new", label: "The newer file", type: "file" },
      { heading: "Or a company's annual reports" },
      { ...COMPANY, required: false },
      { group: [{ name: "old", label: "From the fiscal year" }, { name: "new", label: "To the fiscal year" }] },
    ],
  },
  guidance: {
    name: "Guidance",
    lede: "Each range that was issued, how it moved, and the result against it.",
    documents: "Your earnings releases",
    fields: [COMPANY, { ...PERIOD, placeholder: "such as FY2024" }],
  },
  note: {
    name: "Earnings note",
    lede: "One page on a quarter: results against guidance and last year, segments, and management's reasons.",
    documents: "Your earnings releases: this quarter's, and the one before",
    fields: [COMPANY, PERIOD, ESTIMATES],
  },
};

const chosenFiles = new Map(); // by a form's address or a run's; a browser cannot keep them over a reload

export async function show(main, named) {
  const kind = Object.hasOwn(JOBS, named) ? named : "grid";
  const { name, lede, fields, documents } = JOBS[kind];
  const address = `#/jobs/${kind}`;
  const server = await api("/api/server");
  const own = { name: "uploads", type: "file", multiple: true };
  own.label = `${documents}${server.has_sec ? ". With none, they are fetched from the SEC" : ""}`;
  const pickers = Object.fromEntries([...fields, own].filter(({ type }) => type === "file").map(({ name, label, multiple }) =>
    [name, new FileField(label, { multiple, files: chosenFiles.get(address)?.[name].files })]));
  const hadFiles = Boolean(chosenFiles.get(address));
  chosenFiles.set(address, pickers);
  const submit = el("button.primary", {}, "Run");
  const failure = el("div", { role: "alert" });

  const send = async () => {
    fill(failure);
    try {
      const typed = typedValues(form, fields);
      const files = Object.values(pickers).flatMap((picker) => picker.files);
      if (kind === "diff") checkPair(typed, pickers);
      const body = { kind, ...typed, ...whereToRead(form, files) };
      if (kind !== "grid" && !files.length && !body.folders.length && !server.has_sec) throw new Error(NO_SEC);
      submit.textContent = files.length ? "Uploading…" : "Starting…";
      await startJob({ ...body, ...await uploaded(pickers) });
      chosenFiles.set(location.hash, pickers).delete(address);
      dropDraft(address);
    } catch (error) {
      fill(failure, el("p.notice.warn", {}, error.message));
      failure.scrollIntoView({ block: "nearest" });
    } finally {
      submit.textContent = "Run";
    }
  };
  const part = (each) => {
    if (each.heading) return el("h2", {}, each.heading);
    if (each.group) return el("div.grid", {}, each.group.map(part));
    return each.type === "file" ? pickers[each.name].fieldset() : control(each);
  };
  const form = el("form.card", { onsubmit: guarded(send) }, [...fields, own].map(part), lastRows(server, submit), failure);
  const lacksFiles = keepDraft(address, form) && !hadFiles;

  document.title = `${name} · Deep Inquire`;
  fill(main, el("div.task", {},
    el("nav.tabs", { "aria-label": "Jobs" }, Object.entries(JOBS).map(([each, job]) =>
      el("a", { href: `#/jobs/${each}`, "aria-current": each === kind && "page" }, job.name))),
    el("h1", {}, name), el("p.lede", {}, lede),
    lacksFiles && el("p.notice", {}, "What you typed is filled in, but not your files. Attach any that you need again."),
    form,
    !server.has_sec && el("p.where", {}, "This server does not fetch filings from the SEC yet. ", el("a", { href: "#/" }, "See how to add that"), "."),
    server.has_model && el("p.where", {}, `Passages of your files may go to the model at ${server.model_host}.`)));
}

/** Opens the form of the run on the screen, filled in as it was sent. */
export function reopen(job, noWeb) {
  const address = `#/jobs/${job.kind}`;
  const entries = typedFields(JOBS[job.kind].fields).flatMap(({ name, type }) => {
    const value = job[name];
    if (type === "checkbox") return value ? [[name, "on"]] : [];
    if (type === "lines") return [[name, value.map(fileName).join("\n")]];
    return value.startsWith("file:") ? [] : [[name, value]];
  });
  saveDraft(address, noWeb ? [...entries, ["no_web", "on"]] : entries);
  chosenFiles.set(address, chosenFiles.get(location.hash));
  location.hash = address;
}

const fileName = (row) => (row.startsWith("file:") ? decodeURIComponent(row.split("/").at(-1)) : row);
const typedFields = (fields) => fields.flatMap((each) => each.group ?? each).filter(({ name, type }) => name && type !== "file");

function control({ name, label, type = "text", required = false, placeholder }) {
  if (type === "checkbox") return tick(name, label);
  const attributes = { name, required, placeholder };
  return field(label, type === "lines" ? el("textarea", { ...attributes, rows: 4 }) : el("input", { ...attributes, maxlength: 200 }));
}

function typedValues(form, fields) {
  const data = new FormData(form);
  return Object.fromEntries(typedFields(fields).map(({ name, label, type, required }) => {
    if (type === "checkbox") return [name, data.has(name)];
    const text = data.get(name).trim();
    if (required && !text) throw new Error(`Fill in “${label}”.`);
    return [name, type === "lines" ? text.split("\n").map((line) => line.trim()).filter(Boolean) : text];
  }));
}

/** A redline is of two files or of two years. Of a mixture, a part would be ignored. */
function checkPair(typed, pickers) {
  const files = pickers.old.files.length + pickers.new.files.length;
  const words = [typed.company, typed.old, typed.new].filter(Boolean).length;
  if (files && words) throw new Error("Give two files, or a company and two years, but not both.");
  if (files === 1) throw new Error(`Choose the ${pickers.old.files.length ? "newer" : "older"} file too.`);
  if (!files && words < 3) throw new Error("Choose two files, or give a company and both years.");
}

/** Every file is among `uploads`, and one with a field of its own is named there too. */
async function uploaded(pickers) {
  const body = { uploads: [] };
  for (const [name, { files }] of Object.entries(pickers)) {
    const ids = await Promise.all(files.map(upload));
    body.uploads.push(...ids);
    if (name !== "uploads" && ids.length) [body[name]] = ids;
  }
  return body;
}
