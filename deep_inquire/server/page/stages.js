// The stages before the report, folded but for the one being written.

import { el } from "./dom.js";

export class Stages {
  constructor() {
    this.stages = new Map();
    this.none = el("p.where", {}, "It starts once there is evidence to think about.");
    this.element = el("section.stages", { "aria-label": "Thinking" }, el("h2", {}, "Thinking"), this.none);
  }

  add(name, text) {
    if (!this.stages.has(name)) {
      const stage = { text: "", body: el("p") };
      stage.fold = el("details", {}, el("summary", { onclick: () => { stage.touched = true; } }, name), stage.body);
      this.stages.set(name, stage);
      this.none.remove();
      this.element.append(stage.fold);
    }
    const stage = this.stages.get(name);
    stage.text += text;
    stage.body.textContent = plain(stage.text);
  }

  draw(thinking) {
    [...this.stages.values()].forEach((stage, index, all) => {
      if (!stage.touched) stage.fold.open = thinking && index === all.length - 1;
    });
  }
}

/** These are notes, so their Markdown is shown as text with its marks taken off. */
function plain(markdown) {
  return markdown
    .replace(/^\|[ :|-]+\n/gm, "")
    .replace(/^(#+|>) |\*\*|`|\\(?=\W)/gm, "")
    .replace(/^- /gm, "• ")
    .trim();
}
