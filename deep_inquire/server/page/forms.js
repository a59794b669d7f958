// Parts that the forms share: chosen files, where to read, and a draft that outlives a reload.

import { el, fill, tick } from "./dom.js";

/** Files, which can be added a few at a time, dropped in, and taken out again. */
export class FileField {
  constructor(label, { multiple = false, accept, files = [] } = {}) {
    const add = (more) => more.length && this.set(multiple ? [...this.files, ...more] : [more[0]]);
    const picker = el("input", {
      type: "file", multiple, accept, hidden: true, "aria-label": label,
      onchange: () => { add(picker.files); picker.value = ""; },
    });
    Object.assign(this, { label, picker, chips: el("ul.chips") });
    this.button = el("button", { type: "button", onclick: () => picker.click() }, multiple ? "Attach files" : "Choose a file");
    this.dropping = {
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => { event.preventDefault(); add(event.dataTransfer.files); },
    };
    this.set(files);
  }

  /** Its parts under their label, for a form that does not place them itself. */
  fieldset() {
    return el("fieldset.files", this.dropping, el("legend", {}, this.label), el("div.row", {}, this.button, this.picker, this.chips));
  }

  set(files) {
    this.files = files;
    const remove = (file) => {
      this.set(this.files.filter((each) => each !== file));
      this.button.focus();
    };
    fill(this.chips, files.map((file) => el("li", {}, file.name,
      el("button", { type: "button", "aria-label": `Remove ${file.name}`, onclick: () => remove(file) }, "×"))));
  }
}

export const folderTicks = (server) => server.folders.map((name) => tick("folders", `Read the folder “${name}”`, name));

/** The end of a form: where else to read, and the button that sends it. */
export function lastRows(server, submit) {
  return [folderTicks(server), el("div.row", {}, tick("no_web", "Use only my files, not the web"), el("span.spacer"), submit)];
}

/** The form's folders and `no_web`. Throws if that leaves nothing to read. */
export function whereToRead(form, files) {
  const data = new FormData(form);
  const where = { folders: data.getAll("folders"), no_web: data.has("no_web") };
  if (where.no_web && !files.length && !where.folders.length) {
    throw new Error("There is nothing to read. Attach a file, or untick “Use only my files”.");
  }
  return where;
}

/** `entries` are a form's [name, value] pairs. They last as long as the tab. */
export const saveDraft = (key, entries) => sessionStorage.setItem(key, JSON.stringify(entries));
export const dropDraft = (key) => sessionStorage.removeItem(key);

/** Fills the form from its draft, and says whether there was one. */
export function keepDraft(key, form) {
  const entries = JSON.parse(sessionStorage.getItem(key)) ?? [];
  for (const [name, value] of entries) {
    for (const control of [...form.elements].filter((each) => each.name === name)) {
      if (control.type === "checkbox") control.checked ||= control.value === value;
      else control.value = value;
    }
  }
  form.addEventListener("input", () => saveDraft(key, [...new FormData(form)]));
  return entries.length > 0;
}
