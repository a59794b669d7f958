// Reviewing and editing a plan before anything is spent on it. Edits survive a reload.

import { api } from "./api.js";
import { el, field, guarded } from "./dom.js";

const REFERENCE = /#(\d{1,3})(?!\d)/g;

export function planEditor(path, plan) {
  const proposed = plan.sub_questions.map((step) => step.question);
  const key = `plan ${path} ${JSON.stringify(proposed)}`;
  const draft = JSON.parse(sessionStorage.getItem(key)) ?? { steps: proposed, answers: [] };
  const steps = el("ol");
  const inputs = () => [...steps.querySelectorAll("input")];
  const edits = () => ({ steps: inputs().map((input) => input.value), answers: new FormData(form).getAll("answer") });
  const changed = () => {
    checkReferences(inputs());
    sessionStorage.setItem(key, JSON.stringify(edits()));
  };
  const add = (text) => {
    const input = el("input", { name: "step", value: text, required: true, pattern: ".*\\S.*", maxlength: 2000, "aria-label": "Step" });
    const remove = () => {
      if (steps.children.length > 1) {
        const number = inputs().indexOf(input) + 1;
        const before = edits().steps;
        row.remove();
        for (const other of inputs()) other.value = renumbered(other.value, number, before);
        changed();
      }
      steps.querySelector("input").focus();
    };
    const row = el("li", {}, el("div.row", {}, input, el("button", { type: "button", onclick: remove }, "Remove")));
    steps.append(row);
    return input;
  };
  draft.steps.forEach(add);
  checkReferences(inputs());

  const approve = async () => {
    const { steps: sub_questions, answers } = edits();
    const clarification = answers.filter((text) => text.trim()).join("; ");
    await api(`${path}/plan`, "POST", { sub_questions, clarification, renumbered: true });
    sessionStorage.removeItem(key);
  };
  const form = el("form.card.plan", { onsubmit: guarded(approve), oninput: changed },
    el("h2", {}, "Review the plan"),
    el("p.where", {}, "Nothing has been searched yet. In a step, #1 stands for the answer to step 1."),
    steps,
    plan.ambiguities.map((question, index) =>
      field(question, el("input", { name: "answer", value: draft.answers[index], placeholder: "Optional" }))),
    el("div.row", {},
      el("button", { type: "button", onclick: () => add("").focus() }, "Add a step"),
      el("span.spacer"),
      el("button.primary", {}, "Run this plan")));
  return form;
}

/** Each reference follows its step. One to the step that went takes that step's words. */
function renumbered(text, removed, before) {
  return text.replace(REFERENCE, (reference, digits) => {
    const number = Number(digits);
    if (number === removed) return `(${before[number - 1].replace(/\?$/, "")})`;
    return number > removed && number <= before.length ? `#${number - 1}` : reference;
  });
}

function checkReferences(inputs) {
  inputs.forEach((input, index) => {
    // "#1" in the first step can only be words, as in "the #1 brand".
    const ahead = [...input.value.matchAll(REFERENCE)].find(([, n]) => n > Math.max(index, 1) && n <= inputs.length);
    input.setCustomValidity(ahead ? `${ahead[0]} is not an earlier step, so its answer is not known here.` : "");
  });
}
