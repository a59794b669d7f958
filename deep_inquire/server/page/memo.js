// Checking a memo: its errors first, and the author's own file back with comments.

import { api, upload } from "./api.js";
import { el, field, fill, guarded } from "./dom.js";
import { FileField, lastRows, whereToRead } from "./forms.js";
import { showCard } from "./viewer.js";

const OUTCOMES = {
  contradicted: "Contradicted",
  superseded: "Superseded",
  not_found: "Not found",
  in_part: "Checked in part",
  confirmed: "Confirmed",
  recomputed: "Recomputed",
  opinion: "The author's own",
};
const PROBLEMS = ["contradicted", "superseded", "not_found"];
const WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

let screen; // the server keeps no check, so this keeps it while the user looks elsewhere

export async function show(main) {
  screen ??= memoScreen(await api("/api/server"));
  document.title = "Check a memo · Deep Inquire";
  fill(main, screen);
}

function memoScreen(server) {
  const memo = new FileField("Memo: Word, PDF, Markdown or text", { accept: ".docx,.pdf,.md,.markdown,.txt,.gz" });
  const otherwise = server.has_sec ? "its links or its companies' filings" : "its links";
  const sources = new FileField(`Sources. With none, ${otherwise} are read`, { multiple: true });
  const results = el("section.findings", { tabindex: -1, "aria-label": "Findings" });
  let download;

  const send = async () => {
    const [file] = memo.files;
    try {
      if (!file) throw new Error("Choose the memo to check.");
      const where = whereToRead(form, sources.files);
      fill(results, el("p.waiting", { role: "status" }, `Checking ${file.name}…`));
      const [id, ...uploads] = await Promise.all([file, ...sources.files].map(upload));
      const audit = await api("/api/checks", "POST", { memo: id, uploads, ...where, cards: true });
      URL.revokeObjectURL(download);
      download = audit.commented && wordFile(audit.commented);
      fill(results, findings(audit, file.name, download));
    } catch (error) {
      fill(results, el("p.notice.warn", { role: "alert" }, error.message));
    } finally {
      results.focus();
    }
  };
  const form = el("form.card", { onsubmit: guarded(send) },
    memo.fieldset(), sources.fieldset(), lastRows(server, el("button.primary", {}, "Check")));

  return el("div.task", {},
    el("h1", {}, "Check a memo"),
    el("p.lede", {}, "Each figure is held against its source. A Word memo comes back with comments."),
    form,
    server.has_model && el("p.where", {}, `Sentences of the memo and passages of your files go to the model at ${server.model_host}.`),
    results);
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
    el("p.where", {}, "Findings are not stored: they go when this page is reloaded."),
    audit.notes.map((note) => el("p.notice.warn", {}, note)),
    Object.entries(OUTCOMES).map(([outcome, title]) => {
      const rows = audit.statements.filter((statement) => statement.outcome === outcome);
      return rows.length > 0 && el(`details.${outcome}`, { open: PROBLEMS.includes(outcome) },
        el("summary", {}, `${title} (${rows.length})`), el("ul", {}, rows.map((row) => finding(row, audit.cards[row.id]))));
    }),
  ];
}

function finding({ claim, reason, place }, card) {
  const source = card ? el("button.named", { onclick: () => showCard(card, source) }, place) : place;
  return el("li", {}, el("q", { dir: "auto" }, claim), el("p", {}, reason), place && el("small", {}, source));
}
