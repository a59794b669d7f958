// Adds a run's statements to a copy of the user's own workbook.

import { request, upload } from "./api.js";
import { el, guarded, toast } from "./dom.js";

export function updateButton(path) {
  const update = async () => {
    const [file] = input.files;
    if (!file) return;
    try {
      const body = JSON.stringify({ workbook: await upload(file) });
      const response = await request(`${path}/workbook`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download: file.name.replace(/(\.\w+)?$/, "-updated$1") }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      toast("The copy's last sheet lists what changed.");
    } finally {
      input.value = "";
    }
  };
  const input = el("input", { type: "file", accept: ".xlsx,.xlsm", hidden: true, onchange: guarded(update) });
  return [el("button", { onclick: () => input.click() }, "Update my workbook"), input];
}
