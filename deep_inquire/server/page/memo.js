// Checking a memo: its errors first, and the author's own file back with comments.

import { api, upload } from "./api.js";
import { el, field, fill, guarded } from "./dom.js";

const OUTCOMES = {
  contradicted: "Contradicted",
  superseded: "Superseded",
  not_found: "Not found",
  confirmed: "Confirmed",
  recomputed: "Recomputed",
  opinion: "The author's own",
};
const PROBLEMS = ["contradicted", "superseded", "not_found"];
const WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

export async function show(main) {
  const server = await api("/api/server");
  const memo = el("input", { type: "file", required: true, accept: ".docx,.pdf,.md,.markdown,.txt,.gz" });
  const sources = el("input", { type: "file", multiple: true });
  const submit = el("button.primary", {}, "Check");
  const results = el("section.findings", { tabindex: -1, "aria-label": "Findings" });
  const tick = (name, label, value) =>
    el("label.tick", {}, el("input", { type: "checkbox", name, value }), label);
  let download;

  const send = async () => {
    const [file] = memo.files;
    const data = new FormData(form);
    submit.disabled = true;
    fill(results, el("p.waiting", { role: "status" }, `Checking ${file.name}…`));
    try {
      const [id, ...uploads] = await Promise.all([file, ...sources.files].map(upload));
      const body = { memo: id, uploads, folders: data.getAll("folders"), no_web: data.has("no_web") };
      const audit = await api("/api/checks", "POST", body);
      URL.revokeObjectURL(download);
      download = audit.commented && wordFile(audit.commented);
      fill(results, findings(audit, file.name, download));
    } catch (error) {
      fill(results, el("p.notice.warn", { role: "alert" }, error.message));
    } finally {
      submit.disabled = false;
      results.focus();
    }
  };
  const form = el("form.card", { onsubmit: guarded(send) },
    field("Memo: Word, PDF, Markdown or text", memo),
    field("Sources. With none, its links or its companies' filings are read", sources),
    server.folders.map((name) => tick("folders", `Read the folder “${name}”`, name)),
    el("div.row", {}, tick("no_web", "Use only my files, not the web"), el("span.spacer"), submit));

  document.title = "Check a memo · Deep Inquire";
  fill(main, el("div.memo", {},
    el("h1", {}, "Check a memo"),
    el("p.lede", {}, "Each figure is held against its source. A Word memo comes back with comments."),
    form,
    server.has_model && el("p.where", {}, `Sentences of the memo and passages of your files go to the model at ${server.model_host}.`),
    results));
  return () => URL.revokeObjectURL(download);
}

function wordFile(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: WORD }));
}

function findings(audit, name, href) {
  const download = `${name.replace(/\.docx(\.gz)?$/i, "")}-checked.docx`;
  return [
    el("h2", {}, audit.summary),
    href && el("div.row", {}, el("a.button.primary", { href, download }, "Download with comments")),
    el("p.where", {}, `Checked against: ${audit.sources.join("; ") || "nothing"}`),
    audit.notes.map((note) => el("p.notice.warn", {}, note)),
    Object.entries(OUTCOMES).map(([outcome, title]) => {
      const rows = audit.statements.filter((statement) => statement.outcome === outcome);
      return rows.length > 0 && el(`details.${outcome}`, { open: PROBLEMS.includes(outcome) },
        el("summary", {}, `${title} (${rows.length})`), el("ul", {}, rows.map(finding)));
    }),
  ];
}

function finding({ claim, reason, place }) {
  return el("li", {}, el("q", { dir: "auto" }, claim), el("p", {}, reason), place && el("small", {}, place));
}
