// One run, built from its events. A reload replays them, and so looks the same.

import { api, SESSIONS, startSession } from "./api.js";
import { questionBox } from "./ask.js";
import { el, fill, guarded, throttled } from "./dom.js";
import { deletionQuestion } from "./forget.js";
import { GridView } from "./grid.js";
import { changeButton, statusOf } from "./job-run.js";
import { planEditor } from "./plan.js";
import { exportMenu, ReportView } from "./report.js";
import { Stages } from "./stages.js";
import { STATUS } from "./status.js";
import { Thread } from "./thread.js";
import { Tree } from "./tree.js";
import { updateButton } from "./workbook.js";

export async function show(main, id) {
  const path = `${SESSIONS}/${encodeURIComponent(id)}`;
  try {
    const view = new RunView(path, await api(path));
    fill(main, view.element);
    view.listen();
    return () => view.source.close();
  } catch (error) {
    if (error.status !== 404) throw error;
    fill(main, el("h1", {}, "There is no such run"),
      el("p", {}, "It may have been deleted. Pick one from the history, or ", el("a", { href: "#/" }, "ask a new question"), "."));
  }
}

class RunView {
  constructor(path, session) {
    Object.assign(this, { path, session, seq: -1, reason: "", warnings: new Set() });
    this.status = session.status;
    this.usage = session.usage;
    this.tree = new Tree(path);
    this.thread = new Thread(path, session.question);
    this.stages = new Stages();
    this.report = new ReportView(path);
    this.grid = new GridView(session.id);
    this.redraw = throttled(() => this.draw(), 60);
    for (const part of ["summary", "actions", "notice", "plan", "follow"]) this[part] = el(`div.${part}-slot`);
    this.summary.setAttribute("role", "status");
    this.work = el("details.work", { open: !session.markdown }, el("summary", {}, "Research steps and thinking"),
      el("div.columns", {}, this.tree.element, this.stages.element));
    this.work.addEventListener("click", () => { this.touched = true; });
    this.element = el("article.run", {}, this.thread.earlier, el("h1", { dir: "auto" }, session.question), this.thread.reading,
      el("div.row.head", {}, this.summary, el("span.spacer"), this.actions),
      this.notice, this.plan, this.grid.element, this.work, this.report.element, this.thread.later, this.follow);
    document.title = `${session.question} · Deep Inquire`;
    this.draw();
  }

  listen() {
    this.source?.close();
    const source = (this.source = new EventSource(`${this.path}/events?after=${this.seq}`));
    source.onmessage = ({ data }) => this.apply(JSON.parse(data));
    source.onopen = source.onerror = ({ type }) => {
      this.offline = type === "error";
      this.redraw();
    };
    source.addEventListener("end", ({ data }) => {
      source.close();
      const { status, reason } = JSON.parse(data);
      Object.assign(this, { status, reason: reason || this.reason });
      fill(this.plan);
      this.redraw();
      dispatchEvent(new Event("run-changed"));
    });
  }

  apply({ seq, kind, data }) {
    this.seq = seq;
    if (kind === "REPORT_DATA" && "job" in data) this.session.job = data.job;
    this.grid.apply(kind, data);
    this.tree.apply(kind, data);
    this.thread.apply(kind, data);
    if (kind === "ATTEMPT_STARTED") this.warnings.clear();
    if (data.rewrites) this.stages.clear();
    if (kind === "USAGE") this.usage = data;
    else if (kind === "ATTEMPT_STARTED") Object.assign(this, { reason: "", host: data.documents_host });
    else if (kind === "PROGRESS" && data.warning) this.warnings.add(data.message);
    else if (kind === "PLAN_PROPOSED") fill(this.plan, planEditor(this.path, data));
    else if (kind === "PLAN_APPROVED") fill(this.plan);
    else if (kind === "CHUNK") this.applyChunk(data);
    this.redraw();
  }

  applyChunk({ type, content, metadata, end }) {
    if (type !== "completion") return this.stages.add(metadata.stage, content);
    if (content) {
      this.report.refresh();
      this.work.open &&= Boolean(this.touched);
    }
    if (end) Object.assign(this, { usage: metadata.usage, reason: metadata.reason ?? "" });
  }

  draw() {
    const running = this.status === "running";
    const { name, mark, next } = statusOf(this.status, this.session.job);
    this.element.classList.toggle("job", Boolean(this.session.job));
    this.work.firstChild.textContent = this.session.job ? "Steps" : "Research steps and thinking";
    this.tree.draw(running);
    this.stages.draw(running && !this.report.started);
    this.grid.draw(running, this.report.started);
    this.report.waiting(running && !this.plan.firstChild);
    this.change(this.summary, [name, this.usage], () => [
      el(`span.status.${this.status}`, {}, el("span", { "aria-hidden": "true" }, mark), " ", name),
      el("span.where", { "aria-hidden": running && "true" }, spent(this.usage)),
    ]);
    this.change(this.notice, [this.status, this.reason, this.offline, this.warnings.size, this.host], () => [
      this.host && el("p.where", {}, `Passages of your files go to the model at ${this.host}.`),
      this.offline && el("p.notice.warn", {}, "The connection is lost. The run goes on, and this page will catch up."),
      next && el("p.notice.warn", {}, el("b", {}, this.reason), " ", next),
      running && [...this.warnings].slice(-3).map((text) => el("p.notice", {}, text)),
    ]);
    this.change(this.actions, [this.status, this.report.started], () => this.buttons(running));
    this.change(this.follow, [running], () => !running && this.followUp());
  }

  /** Redraws a part only when its state has changed, so that focus and typing survive. */
  change(part, state, build) {
    if (part.shows !== (part.shows = JSON.stringify(state))) fill(part, build());
  }

  buttons(running) {
    const button = (text, action) => el("button", { onclick: guarded(action) }, text);
    return [
      !running && this.session.job && changeButton(this.session.job, this.session.no_web),
      running && button("Cancel", () => api(`${this.path}/cancel`, "POST")),
      STATUS[this.status]?.resumable && button("Resume", () => this.resume()),
      !running && this.report.started && exportMenu(this.path),
      !running && this.report.started && this.session.job?.kind === "statements" && updateButton(this.path),
      button("Delete", async () => {
        if (!confirm(await deletionQuestion(this.session.id))) return;
        await api(this.path, "DELETE");
        location.hash = "#/";
      }),
    ];
  }

  async resume() {
    await api(`${this.path}/resume`, "POST");
    this.status = "running";
    this.work.open = true;
    this.listen();
    dispatchEvent(new Event("run-changed"));
  }

  followUp() {
    const question = questionBox("Ask a follow-up", 1);
    const web = el("input", { type: "checkbox" });
    const send = () => startSession({
      query: question.value, follow: this.session.id, depth: this.session.depth, lift: web.checked ? ["no_web"] : [],
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    });
    return [
      el("form.composer.inline", { onsubmit: guarded(send) }, question, el("button.primary", {}, "Ask")),
      this.session.no_web && el("label.tick", {}, web, "Let the follow-up use the web"),
      this.thread.kept,
    ];
  }
}

function spent({ searches, pages, calls, prompt_tokens, completion_tokens, cost }) {
  const count = (n, one, many) => n > 0 && `${n.toLocaleString()} ${n === 1 ? one : many}`;
  return [
    count(searches, "search", "searches"),
    count(pages, "page", "pages"),
    count(prompt_tokens + completion_tokens, "token", "tokens"),
    calls > 0 && (cost === null ? "cost unknown" : `$${cost.toFixed(3)}`),
  ].filter(Boolean).join(" · ");
}
