// Forgetting on the page: what will go and what will stay, before it is done.

import { api } from "./api.js";
import { el, fill, guarded, toast } from "./dom.js";

const FORGET = "/api/memory/forget";
const LISTED = 200;

const counted = (count, plural) => `${count} ${count === 1 ? plural.slice(0, -1) : plural}`;
const going = (loss) => Object.entries(loss.goes).filter(([, items]) => items.length);
const preview = (kind, thing) => api(`${FORGET}/preview`, "POST", { kind, thing });

/** `kind` is "topic" or "source". `done` is called once it has gone. */
export function forgetButton(name, kind, thing, label, done) {
  const onclick = guarded(async ({ currentTarget: button }) => {
    button.disabled = true;
    const loss = await preview(kind, thing).finally(() => (button.disabled = false));
    button.focus(); // where the dialog gives it back
    ask(kind, thing, loss, done);
  });
  return el(name, { type: "button", "aria-label": `Forget ${label}`, onclick }, "Forget");
}

/** The question to put before a run is deleted. */
export async function deletionQuestion(id) {
  const loss = await preview("run", id);
  const goes = going(loss).map(([name, items]) => counted(items.length, name)).join(", ");
  return ["Delete this run for good?", `Goes: ${goes}.`, ...loss.stays.map((line) => `Stays: ${line}`), loss.note].join("\n\n");
}

function ask(kind, thing, loss, done) {
  const dialog = el("dialog.forget", { "aria-labelledby": "forget-title", onclose: () => dialog.remove() });
  const title = (text) => el("h2", { id: "forget-title" }, text);
  const close = (text) => el("button", { type: "button", autofocus: true, onclick: () => dialog.close() }, text);
  const fault = el("p.notice.warn", { role: "alert", hidden: true });
  const forget = async ({ currentTarget: button }) => {
    button.disabled = true;
    let outcome;
    try {
      outcome = await api(FORGET, "POST", { kind, thing });
    } catch (error) {
      Object.assign(fault, { hidden: false, textContent: error.message });
      button.disabled = false;
      return;
    }
    dispatchEvent(new Event("run-changed"));
    const unforeseen = outcome.stays.filter((line) => !loss.stays.includes(line));
    if (unforeseen.length && dialog.open) {
      fill(dialog, title("Forgotten, except for this"), list(unforeseen), el("div.row", {}, close("Close")));
      dialog.addEventListener("close", guarded(done));
      dialog.querySelector("button").focus();
      return;
    }
    dialog.close();
    toast(["Forgotten.", ...unforeseen].join(" "));
    await done();
  };
  fill(dialog,
    title(`Forget this ${kind}?`),
    el("div.body", {},
      el("p.name", {}, loss.names.join("; ")),
      el("h3", {}, "Will go"),
      going(loss).map(([name, items]) =>
        el("details", { open: name !== "facts" && items.length <= 3 }, el("summary", {}, counted(items.length, name)), list(items))),
      loss.stays.length > 0 && [el("h3", {}, "Will stay"), list(loss.stays)],
      el("p.note", {}, `${loss.note} This cannot be undone.`)),
    fault,
    el("div.row", {}, close("Cancel"), el("button.danger", { type: "button", onclick: guarded(forget) }, "Forget for good")));
  document.querySelector("main .view").append(dialog);
  dialog.showModal();
}

function list(items) {
  const more = items.length - LISTED;
  return el("ul", {}, items.slice(0, LISTED).map((item) => el("li", {}, item)), more > 0 && el("li", {}, `and ${more} more`));
}
