// Asking a question.

import { api, startSession, upload } from "./api.js";
import { el, field, fill, guarded, select, tick } from "./dom.js";
import { FileField, folderTicks, whereToRead } from "./forms.js";
import { setupNotice } from "./setup.js";

export const DEPTHS = {
  surface: "Surface: a quick look",
  shallow: "Shallow: one round",
  medium: "Medium: three rounds",
  deep: "Deep: four rounds",
  exhaustive: "Exhaustive: up to an hour",
  adaptive: "Adaptive: as deep as needed",
};
const EXAMPLES = [
  "Compare Apple and Nvidia revenue growth over the last 3 quarters",
  "What was Walmart's free cash flow last year, and why did it change?",
  "What are the main risks to Visa's business?",
];

/** A box for a question, in which Enter sends and Shift+Enter starts a line. */
export function questionBox(label, rows) {
  const send = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const attributes = { name: "query", rows, required: true, maxlength: 8000, onkeydown: send };
  return el("textarea", { ...attributes, placeholder: label, "aria-label": label });
}

export async function show(main) {
  const server = await api("/api/server");
  const attached = new FileField("Your files", { multiple: true });
  const question = questionBox("Ask about a company, a market or your own files", 3);
  const depth = select("depth", DEPTHS, "medium");
  depth.setAttribute("aria-label", "Depth");
  const submit = el("button.primary", {}, "Research");

  const send = async () => {
    const { files } = attached;
    const chosen = { ...choices(form), ...whereToRead(form, files) };
    submit.disabled = true;
    submit.textContent = files.length ? "Uploading…" : "Starting…";
    try {
      await startSession({ ...chosen, uploads: await Promise.all(files.map(upload)) });
    } finally {
      submit.disabled = false;
      submit.textContent = "Research";
    }
  };
  const form = el("form", { onsubmit: guarded(send), ...attached.dropping },
    el("div.composer", {}, question, attached.chips,
      el("div.row", {}, attached.button, attached.picker, depth, el("span.spacer"), submit)),
    options(server));

  fill(main, el("div.ask", {},
    el("h1", {}, "What do you want to find out?"),
    el("p.lede", {}, "Each sentence leads to its passage, and each figure to a filing or a formula."),
    form,
    server.has_model && el("p.where", {}, `Your question and passages of your files go to the model at ${server.model_host}.`),
    setupNotice(server),
    server.has_sec && el("ul.examples", { "aria-label": "Examples" }, EXAMPLES.map((text) => el("li", {},
      el("button", { onclick: () => { question.value = text; question.focus(); } }, text))))));
  question.focus();
}

function options(server) {
  const limit = (name, label, min, step) =>
    field(label, el("input", { type: "number", name, min, step, placeholder: "No limit" }));
  return el("details.options", {}, el("summary", {}, "Budget and options"),
    el("div.grid", {},
      limit("max_cost", "Cost, US$", 0.001, "any"),
      limit("max_tokens", "Tokens", 1, 1),
      limit("max_time", "Seconds", 1, 1)),
    el("div.grid", {},
      field("Length, in words", el("input", { type: "number", name: "words", min: 30, max: 10000, placeholder: "By the depth" })),
      field("Written for", el("input", { name: "audience", maxlength: 200, placeholder: "A busy expert" }))),
    field("Outline: a heading on each line", el("textarea", { name: "outline", rows: 3, maxlength: 2000 })),
    tick("review", "Let me review the plan first"),
    tick("no_web", "Use only my files, not the web"),
    tick("strict", "Leave out unverified and unchecked sentences"),
    folderTicks(server));
}

function choices(form) {
  const data = new FormData(form);
  const number = (name) => Number(data.get(name)) || undefined;
  return {
    query: data.get("query"),
    depth: data.get("depth"),
    review: data.has("review"),
    strict: data.has("strict"),
    words: number("words"),
    audience: data.get("audience"),
    outline: [data.get("outline")].filter(Boolean),
    max_cost: number("max_cost"),
    max_tokens: number("max_tokens"),
    max_time: number("max_time"),
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
}
