// Watches, and the tasks that they and other triggers have made.

import { api } from "./api.js";
import { DEPTHS } from "./ask.js";
import { el, field, fill, guarded, link, select, toast } from "./dom.js";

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
const BLANK = {
  name: "", topics: [], cron: "0 7 * * 1-5", depth: "shallow", urls: [], feeds: [], filings: [], files: [],
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
};
const LOOKS = { done: "complete", running: "running", waiting: "waiting-task" };

export async function show(main) {
  const watches = el("ul.watch-list");
  const tasks = el("ul.task-list");
  let shown;
  const cards = new Map(); // by name, so that a refresh leaves an open editor alone
  const refresh = async () => {
    const found = await Promise.all([api(WATCHES), api("/api/tasks?limit=30")]);
    if (shown === (shown = JSON.stringify(found))) return;
    const focused = main.contains(document.activeElement) && document.activeElement.dataset.place;
    const names = found[0].map((watch) => watch.name);
    for (const [name, one] of cards) if (!names.includes(name) && cards.delete(name)) one.element.remove();
    found[0].forEach((watch, place) => {
      if (!cards.has(watch.name)) {
        cards.set(watch.name, card(refresh));
        watches.insertBefore(cards.get(watch.name).element, watches.children[place] ?? null);
      }
      cards.get(watch.name).draw(watch);
    });
    fill(tasks, found[1].length ? found[1].map(taskRow) : el("li.empty", {}, "Nothing has run yet."));
    if (focused) (main.querySelector(`[data-place="${CSS.escape(focused)}"]`) ?? adding.firstChild).focus();
  };
  const add = async (fields) => {
    const { name } = await api(WATCHES, "POST", fields);
    adding.lastChild.replaceWith(form(BLANK, add));
    adding.open = false;
    adding.firstChild.focus();
    toast(`Added ${name}.`);
    await refresh();
  };
  const adding = el("details.card.watch-add", {}, el("summary", {}, "Add a watch"), form(BLANK, add));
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

function card(refresh) {
  const [summary, editor, runs] = [el("div"), el("div"), el("ul.task-list")];
  const history = el("details.watch-runs", {}, el("summary", {}, "Its runs"), runs);
  let watch;
  const path = () => `${WATCHES}/${encodeURIComponent(watch.name)}`;
  const showRuns = guarded(async () => {
    if (!history.open) return;
    const found = await api(`/api/tasks?limit=100&watch=${encodeURIComponent(watch.name)}`);
    fill(runs, found.length ? found.map(taskRow) : el("li.empty", {}, "It has not run yet."));
  });
  history.addEventListener("toggle", showRuns);
  const action = (text, work) => el("button", {
    "aria-label": `${text}: ${watch.name}`,
    "data-place": `${text} ${watch.name}`,
    onclick: guarded(async () => { await work(); await refresh(); }),
  }, text);
  const close = () => {
    fill(editor);
    summary.querySelector(`[data-place^="Edit "]`).focus();
  };
  const edit = () => {
    const before = watch;
    fill(editor, form(before, async (fields) => {
      const changed = Object.entries(fields).filter(([key, value]) => String(value) !== String(before[key]));
      await api(path(), "PATCH", Object.fromEntries(changed));
      close();
      toast(`Saved ${watch.name}.`);
      await refresh();
    }, close));
    editor.querySelector("textarea, select").focus();
  };
  const draw = (now) => {
    if (JSON.stringify(now) === JSON.stringify(watch)) return;
    watch = now;
    showRuns();
    fill(summary,
      el("div.row", {}, el("h2", {}, watch.name), watch.last_task && status(watch.last_task), el("span.spacer"),
        action("Run now", () => api(`${path()}/run`, "POST")),
        !watch.configured && [action("Edit", edit), action("Remove", () =>
          confirm(`Remove “${watch.name}”? Its reports stay.`) && api(path(), "DELETE"))]),
      watch.topics.map((topic) => el("p", {}, topic)),
      el("ul.watch-sources", { "aria-label": "What it reads" },
        [...watch.urls.map((url) => link(url, url)), ...watch.files].map((one) => el("li", {}, one))),
      el("small", {}, terms(watch).filter(Boolean).join(" · ")),
      warnings(watch).filter(Boolean).map((warning) => el("p.notice.warn", {}, warning)));
  };
  return { element: el("li.card", {}, summary, editor, history), draw };
}

function terms(watch) {
  const sites = (words, list) => list.length && `${words} ${list.join(", ")}`;
  return [
    watch.cron && [SCHEDULES[watch.cron] ?? watch.cron, watch.timezone].filter(Boolean).join(", "),
    ...watch.feeds.map((host) => `Feed at ${host}`),
    ...watch.filings.map((company) => `Filings of ${company}`),
    watch.note && "An earnings note on each release",
    `Depth: ${watch.depth}`,
    watch.no_web && "Files only",
    sites("Prefers", watch.prefer_sites), sites("Only", watch.allow_sites), sites("Never", watch.block_sites),
    watch.max_cost && `At most $${watch.max_cost} a run`,
    watch.next_run && `Next: ${moment(watch.next_run)}`,
    watch.configured && "Set in config.yaml",
  ];
}

function warnings({ errors, last_task: last, undelivered, alerts_withheld: withheld }) {
  return [
    ...errors,
    last?.status === "failed" && last.note,
    withheld && "It uses files only, so its alerts do not leave this computer.",
    ...undelivered.map((alert) => `Undelivered: “${alert.title}” of ${moment(alert.created)}. `
      + (alert.given_up ? "It was given up." : "It will be tried again.")),
  ];
}

function taskRow(task) {
  const hasRun = task.run_id && task.status !== "waiting";
  const question = hasRun
    ? el("a", { href: `#/run/${task.run_id}`, "data-place": `task ${task.id}` }, task.question)
    : el("span", {}, task.question);
  const about = [moment(task.created), task.watch || task.kind.replaceAll("_", " "), task.reason, task.note,
    task.undelivered && "Its alert is undelivered"];
  return el("li", {}, el("div", {}, question, el("small", {}, about.filter(Boolean).join(" · "))), status(task));
}

function status(task) {
  return el(`span.status.${task.changes ? "changed" : LOOKS[task.status] ?? "failed"}`, {}, task.summary);
}

function moment(iso) {
  const parts = { weekday: "short", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  return new Date(iso).toLocaleString(undefined, parts);
}

/** For a new watch, or with `cancel` for one that is there. */
function form(watch, save, cancel) {
  const input = (name, more) => el("input", { name, autocomplete: "off", value: watch[name], ...more });
  const box = (name, more) => el("textarea", { name, rows: 2, ...more }, watch[name].join("\n"));
  const schedule = select("schedule", SCHEDULES, Object.hasOwn(SCHEDULES, watch.cron) ? watch.cron : "custom");
  const cron = field("Cron line", input("cron", { placeholder: "30 8 1 * *" }));
  const showCron = () => { cron.hidden = schedule.value !== "custom"; };
  schedule.addEventListener("change", showCron);
  showCron();
  const isLocal = watch.no_web || watch.files.length > 0;
  const submit = ({ target }) => {
    const data = new FormData(target);
    const list = (name, separator = "\n") => data.get(name).split(separator).map((x) => x.trim()).filter(Boolean);
    return save({
      name: watch.name || data.get("name").trim().replaceAll(/\s+/g, "-"),
      cron: data.get(cron.hidden ? "schedule" : "cron"),
      timezone: data.get("timezone").trim(),
      depth: data.get("depth"),
      ...!isLocal && { topics: list("topics"), urls: list("urls"), feeds: list("feeds"), filings: list("filings", ",") },
    });
  };
  return el("form", { onsubmit: guarded(submit) },
    !cancel && field("Name", input("name", { required: true, maxlength: 64, placeholder: "morning-briefing" })),
    !isLocal && field("Questions, one a line", box("topics", { required: !watch.note })),
    el("div.grid", {}, field("When", schedule), cron,
      field("Time zone", input("timezone")),
      field("Depth", select("depth", DEPTHS, watch.depth))),
    isLocal ? el("p", {}, "It reads this computer's files, so the rest is changed with deep-inquire watch edit.") : [
      el("div.grid", {},
        field("Pages to read, one a line", box("urls")),
        field("Feeds to follow, one a line", box("feeds"))),
      field("Companies whose SEC filings to follow", input("filings", { placeholder: "AAPL, NVDA" })),
    ],
    el("div.row", {},
      el("button.primary", {}, cancel ? "Save" : "Add the watch"),
      cancel && el("button", { type: "button", onclick: cancel }, "Cancel")));
}
