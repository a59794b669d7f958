// The shell: which view the address names, and the history beside it.

import { api, SESSIONS } from "./api.js";
import * as ask from "./ask.js";
import { el, fill, guarded, throttled, toast } from "./dom.js";
import * as jobs from "./jobs.js";
import * as memo from "./memo.js";
import * as memory from "./memory.js";
import { showPlace } from "./navigation.js";
import * as run from "./run.js";
import { STATUS } from "./status.js";
import * as watches from "./watches.js";

const VIEWS = { "": ask, run, jobs, memo, memory, watches };

const $ = (id) => document.getElementById(id);
let leave;

async function route() {
  const [name = "", ...rest] = location.hash.replace(/^#\/?/, "").split("/");
  if (typeof leave === "function") leave();
  showPlace(Object.hasOwn(VIEWS, name) ? name : "");
  // A view that is still loading when the address changes fills a container that is gone.
  const container = el("div.view");
  fill($("main"), container);
  $("main").focus({ preventScroll: true });
  document.title = "Deep Inquire";
  toast("");
  scrollTo(0, 0);
  showHistory();
  leave = await (Object.hasOwn(VIEWS, name) ? VIEWS[name] : ask).show(container, rest.join("/"));
}

const showHistory = throttled(async () => {
  const query = $("search").value.trim();
  const runs = await api(`${SESSIONS}?q=${encodeURIComponent(query)}&watched=${Boolean(query)}`);
  const rows = runs.map(({ id, question, status, created }) => {
    const href = `#/run/${id}`;
    const day = new Date(created).toLocaleDateString(undefined, { month: "short", day: "numeric" });
    const note = status === "complete" ? day : `${day} · ${STATUS[status]?.name ?? status}`;
    return el("li", {}, el("a", { href, "aria-current": location.hash === href && "page" },
      el("span", {}, question), el("small", {}, note)));
  });
  const none = query ? "No question holds those words. Try fewer." : "Your research will be listed here.";
  fill($("history"), rows.length ? rows : el("li.empty", {}, none));
}, 150);

$("search").addEventListener("input", showHistory);
$("skip").addEventListener("click", () => $("main").focus());
addEventListener("run-changed", showHistory);
addEventListener("hashchange", guarded(route));
guarded(route)();
