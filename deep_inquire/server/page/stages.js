// The stages before the report: a line each, which unfolds to all that the stage said.

import { el } from "./dom.js";

export class Stages {
  constructor() {
    this.stages = new Map();
    this.none = el("p.where", {}, "It starts once there is evidence to think about.");
    this.element = el("section.stages", { "aria-label": "Thinking" }, el("h2", {}, "Thinking"), this.none);
  }

  add(name, text) {
    if (!this.stages.has(name)) {
      const stage = { text: "", gist: el("small", { dir: "auto" }), body: el("p", { dir: "auto" }) };
      stage.fold = el("details", {}, el("summary", {}, name, stage.gist), stage.body);
      this.stages.set(name, stage);
      this.none.remove();
      this.element.append(stage.fold);
    }
    const stage = this.stages.get(name);
    stage.text += text;
    stage.body.textContent = plain(stage.text);
    stage.gist.textContent = stage.body.textContent.slice(0, 200);
  }

  clear() {
    this.stages.forEach(({ fold }) => fold.remove());
    this.stages.clear();
    this.element.append(this.none);
  }

  draw(thinking) {
    [...this.stages.values()].forEach(({ fold }, index, all) =>
      fold.classList.toggle("current", thinking && index === all.length - 1));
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
