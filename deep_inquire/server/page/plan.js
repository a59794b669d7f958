// Reviewing and editing a plan before anything is spent on it.

import { api } from "./api.js";
import { el, field, guarded } from "./dom.js";

export function planEditor(path, plan) {
  const steps = el("ol");
  const add = (text) => {
    const input = el("input", { name: "step", value: text, required: true, maxlength: 2000, "aria-label": "Step" });
    const remove = () => {
      if (steps.children.length > 1) row.remove();
      steps.querySelector("input").focus();
    };
    const row = el("li", {}, el("div.row", {}, input, el("button", { type: "button", onclick: remove }, "Remove")));
    steps.append(row);
    return input;
  };
  plan.sub_questions.forEach((step) => add(step.question));

  const approve = ({ target }) => {
    const data = new FormData(target);
    const clarification = data.getAll("answer").filter((text) => text.trim()).join("; ");
    return api(`${path}/plan`, "POST", { sub_questions: data.getAll("step"), clarification });
  };
  return el("form.card.plan", { onsubmit: guarded(approve) },
    el("h2", {}, "Review the plan"),
    el("p.where", {}, "Nothing has been searched yet. In a step, #1 stands for the answer to step 1."),
    steps,
    plan.ambiguities.map((question) => field(question, el("input", { name: "answer", placeholder: "Optional" }))),
    el("div.row", {},
      el("button", { type: "button", onclick: () => add("").focus() }, "Add a step"),
      el("span.spacer"),
      el("button.primary", {}, "Run this plan")));
}
