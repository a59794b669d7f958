// One node of the tree in full: what it asked, and all that it found.

import { el, link } from "./dom.js";

export function nodePanel(node) {
  const { title, status, detail, input, output } = JSON.parse(JSON.stringify(node), withoutPaths);
  const found = { ...input, ...output };
  const list = (heading, items) => items?.length > 0 && [el("h5", {}, heading), el("ul", {}, items.map((item) => el("li", {}, item)))];
  return [
    el("h4", {}, title),
    el("p.where", {}, [status, detail].filter(Boolean).join(" · ")),
    !output && el("p", {}, ["pending", "running"].includes(status) ? "Not finished yet. Open it again in a moment." : "It ended with no result."),
    list("Steps", (found.sub_questions ?? found.follow_ups)?.map((step) => step.question)),
    list("Open gaps", found.open ?? found.missing),
    list("Searched", found.asked),
    list("Problems", found.problems?.map((problem) => problem.message)),
    list("Sources", found.sources?.map(source)),
    list("Figures", found.figures?.map(figure)),
    found.passages?.length > 0 && [el("h5", {}, "Passages"), found.passages.map(passage)],
    el("details", {}, el("summary", {}, "Full input and output"), el("pre", {}, JSON.stringify({ input, output }, null, 2))),
  ];
}

/** A file is shown by its name, and not by where the server keeps it. */
function withoutPaths(_, value) {
  return typeof value === "string" ? value.replace(/file:\/\/\S*\//g, "") : value;
}

function source({ title, url, tier, score, score_parts }) {
  const parts = Object.entries(score_parts).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  return [link(title || url, url), parts.length > 0 && el("p.where", {}, `tier ${tier} · score ${score.toFixed(2)}: ${parts.join(", ")}`)];
}

function figure({ entity, metric, metric_label, period, value, unit, url, formula }) {
  const name = [entity, metric_label || metric, period?.label].filter(Boolean).join(" ");
  return [link(name, url), `: ${Number(value).toLocaleString()} ${unit}`, formula && el("p.where", {}, formula)];
}

function passage({ title, url, page, heading, text }) {
  return el("section.passage", {},
    el("h4", { dir: "auto" }, link(title || url, url)),
    el("p.where", {}, [page && `p. ${page}`, heading].filter(Boolean).join(" · ")),
    el(text.includes("\n|") ? "pre" : "p", { dir: "auto" }, text));
}
