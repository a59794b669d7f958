// How a job's run differs from a question's: it has no thinking, no depth and no other words to try.

import { el } from "./dom.js";
import { reopen } from "./jobs.js";
import { STATUS } from "./status.js";

const CHANGE = "Press “Change and run again” to give it other files or details.";
const NEXT = { no_evidence: CHANGE, failed: `${CHANGE} If the cause lay elsewhere and is mended, press Resume.` };

/** A status, with the next step that fits the run. */
export function statusOf(status, job) {
  const said = STATUS[status] ?? { name: status, mark: "–" };
  return job && status in NEXT ? { ...said, next: NEXT[status] } : said;
}

export function changeButton(job, noWeb) {
  return el("button", { onclick: () => reopen(job, noWeb) }, "Change and run again");
}
