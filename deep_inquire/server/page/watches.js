// Watches, and the tasks that they and other triggers have made.

import { api } from "./api.js";
import { DEPTHS } from "./ask.js";
import { el, field, fill, guarded, select, toast } from "./dom.js";

const WATCHES = "/api/watches";
const REFRESH_MILLISECONDS = 3000;
const SCHEDULES = {
  "0 7 * * 1-5": "Weekdays at 07:00",
  "0 7 * * *": "Every day at 07:00",
  "0 9 * * 6": "Saturdays at 09:00",
  "0 * * * *": "Every hour",
  "": "Only on news",
  custom: "A cron line…",
};
const LOOKS = { done: "complete", running: "running", waiting: "waiting-task" };

export async function show(main) {
  const watches = el("ul.watch-list");
  const tasks = el("ul.task-list");
  let shown;
  const refresh = async () => {
    const found = await Promise.all([api(WATCHES), api("/api/tasks?limit=30")]);
    if (shown === (shown = JSON.stringify(found))) return;
    dispatchEvent(new Event("run-changed"));
    const focused = main.contains(document.activeElement) && document.activeElement.dataset.place;
    fill(watches, found[0].map((watch) => card(watch, refresh)));
    fill(tasks, found[1].length ? found[1].map(taskRow) : el("li.empty", {}, "Nothing has run yet."));
    if (focused) (main.querySelector(`[data-place="${CSS.escape(focused)}"]`) ?? adding.firstChild).focus();
  };
  const adding = el("details.card.watch-add", {}, el("summary", {}, "Add a watch"), form(refresh));
  await refresh();
  adding.open = !watches.children.length;
  document.title = "Watches · Deep Inquire";
  fill(main, el("div.watches", {},
    el("h1", {}, "Watches"),
    el("p.lede", {}, "A watch repeats its research on a schedule or on news, and says what changed."),
    watches, adding, el("h2", {}, "Recent tasks"), tasks));
  const timer = setInterval(guarded(async () => {
    if (!main.isConnected) clearInterval(timer);
    else if (!document.hidden) await refresh();
  }), REFRESH_MILLISECONDS);
}

function card(watch, refresh) {
  const path = `${WATCHES}/${encodeURIComponent(watch.name)}`;
  const action = (text, work) => el("button", {
    "aria-label": `${text}: ${watch.name}`,
    "data-place": `${text} ${watch.name}`,
    onclick: guarded(async () => { await work(); await refresh(); }),
  }, text);
  const triggers = [
    watch.cron && [SCHEDULES[watch.cron] ?? watch.cron, watch.timezone].filter(Boolean).join(", "),
    ...watch.feeds.map((host) => `Feed at ${host}`),
    ...watch.filings.map((company) => `Filings of ${company}`),
    watch.note && "An earnings note on each release",
    watch.next_run && `Next: ${moment(watch.next_run)}`,
    watch.configured && "Set in config.yaml",
  ];
  return el("li.card", {},
    el("div.row", {}, el("h2", {}, watch.name), watch.last_task && status(watch.last_task), el("span.spacer"),
      action("Run now", () => api(`${path}/run`, "POST")),
      !watch.configured && action("Remove", () =>
        confirm(`Remove “${watch.name}”? Its reports stay.`) && api(path, "DELETE"))),
    watch.topics.map((topic) => el("p", {}, topic)),
    el("small", {}, triggers.filter(Boolean).join(" · ")),
    watch.errors.map((error) => el("p.notice.warn", {}, error)));
}

function taskRow(task) {
  const hasRun = task.run_id && task.status !== "waiting";
  const question = hasRun
    ? el("a", { href: `#/run/${task.run_id}`, "data-place": `task ${task.id}` }, task.question)
    : el("span", {}, task.question);
  const about = [moment(task.created), task.watch || task.kind.replaceAll("_", " "), task.reason, task.note];
  return el("li", {}, el("div", {}, question, el("small", {}, about.filter(Boolean).join(" · "))), status(task));
}

function status(task) {
  return el(`span.status.${task.changes ? "changed" : LOOKS[task.status] ?? "failed"}`, {}, task.summary);
}

function moment(iso) {
  const parts = { weekday: "short", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  return new Date(iso).toLocaleString(undefined, parts);
}

function form(refresh) {
  const input = (name, more) => el("input", { name, autocomplete: "off", ...more });
  const box = (name, more) => el("textarea", { name, rows: 2, ...more });
  const schedule = select("schedule", SCHEDULES, "0 7 * * 1-5");
  const cron = field("Cron line", input("cron", { placeholder: "30 8 1 * *" }));
  const showCron = () => { cron.hidden = schedule.value !== "custom"; };
  schedule.addEventListener("change", showCron);
  showCron();
  const add = async ({ target }) => {
    const data = new FormData(target);
    const list = (name, separator = "\n") => data.get(name).split(separator).map((x) => x.trim()).filter(Boolean);
    const { name } = await api(WATCHES, "POST", {
      name: data.get("name").trim().replaceAll(/\s+/g, "-"),
      topics: list("topics"),
      cron: data.get(cron.hidden ? "schedule" : "cron"),
      timezone: data.get("timezone").trim(),
      depth: data.get("depth"),
      urls: list("urls"),
      feeds: list("feeds"),
      filings: list("filings", ","),
    });
    target.reset();
    showCron();
    target.parentElement.open = false;
    target.previousSibling.focus();
    toast(`Added ${name}.`);
    await refresh();
  };
  return el("form", { onsubmit: guarded(add) },
    field("Name", input("name", { required: true, maxlength: 64, placeholder: "morning-briefing" })),
    field("Questions, one a line", box("topics", { required: true })),
    el("div.grid", {}, field("When", schedule), cron,
      field("Time zone", input("timezone", { value: Intl.DateTimeFormat().resolvedOptions().timeZone })),
      field("Depth", select("depth", DEPTHS, "shallow"))),
    el("div.grid", {},
      field("Pages to read, one a line", box("urls")),
      field("Feeds to follow, one a line", box("feeds"))),
    field("Companies whose SEC filings to follow", input("filings", { placeholder: "AAPL, NVDA" })),
    el("button.primary", {}, "Add the watch"));
}
