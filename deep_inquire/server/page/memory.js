// Memory: its topics, a search, and one topic in full. #/memory, #/memory/3, #/memory/search/words

import { api } from "./api.js";
import { el, fill, guarded, link, throttled, toast } from "./dom.js";
import { forgetButton } from "./forget.js";
import { drawGraph } from "./graph.js";

const MEMORY = "/api/memory";

export async function show(main, rest) {
  document.title = "Memory · Deep Inquire";
  main.classList.add("memory");
  if (/^\d+$/.test(rest)) await showTopic(main, rest);
  else await showAll(main, decodeURIComponent(rest.replace(/^search\/?/, "")));
}

async function showAll(main, words) {
  const results = el("div", { "aria-live": "polite" });
  const input = el("input", {
    type: "search", value: words, maxlength: 500, placeholder: "Search topics and facts", "aria-label": "Search memory",
  });
  const refresh = async () => {
    const query = input.value.trim();
    fill(results, query ? await found(query) : await overview(main, refresh));
  };
  input.addEventListener("input", throttled(refresh, 150));
  fill(main, el("h1", {}, "Memory"),
    el("p.lede", {}, "What earlier research established, each fact with its source and date."), input, results);
  await refresh();
}

async function overview(main, refresh) {
  const [topics, graph, forgotten] = await Promise.all([api(`${MEMORY}/topics`), graphOf(main, ""), api(`${MEMORY}/forgotten`)]);
  return [
    !topics.length && el("p.notice", {}, "Nothing is remembered yet. ", el("a", { href: "#/" }, "Ask a question"), ", and its checked facts will be kept here."),
    graph,
    section("Newest topics", topics.map(topicRow)),
    section("Forgotten sources", forgotten.map((source) => forgottenRow(source, refresh))),
  ];
}

function forgottenRow({ address, name }, refresh) {
  const allow = guarded(async () => {
    await api(`${MEMORY}/allow`, "POST", { address });
    toast("Runs may read it again.");
    await refresh();
  });
  return el("li.with-action", {}, el("span", {}, name, el("small", {}, "No run reads or cites it")),
    el("button.small", { type: "button", "aria-label": `Allow ${name}`, onclick: allow }, "Allow"));
}

async function found(query) {
  const { topics, facts } = await api(`${MEMORY}/search?q=${encodeURIComponent(query)}`);
  if (!topics.length && !facts.length) return el("p.notice", {}, "Nothing in memory has those words. Try others.");
  const withTopic = (fact) => factRow(fact, el("a", { href: `#/memory/${fact.topic}` }, "its topic"));
  return [section("Topics", topics.map(topicRow)), section("Facts", facts.map(withTopic))];
}

async function showTopic(main, number) {
  const back = el("a.back", { href: "#/memory" }, "← Memory");
  let topic;
  try {
    topic = await api(`${MEMORY}/topics/${number}`);
  } catch (error) {
    return fill(main, back, el("p.notice.warn", {}, error.message));
  }
  const facts = (current) => topic.facts.filter((fact) => (fact.state === "current") === current).map((fact) => factRow(fact));
  const leave = () => main.isConnected && (location.hash = "#/memory");
  const refresh = () => api(`${MEMORY}/topics/${number}`).then(() => showTopic(main, number), leave);
  const sources = new Map(topic.facts.map((fact) => [fact.url, fact]));
  fill(main, back,
    el("div.with-action", {}, el("h1", {}, topic.name), forgetButton("button", "topic", number, "this topic", leave)),
    el("p.lede", {}, `Updated ${topic.updated}`, topic.private && " · private"),
    await graphOf(main, `&topic=${number}`),
    section("Facts", facts(true)),
    section("History", facts(false)),
    section("Still open", topic.gaps.map(({ kind, text }) => el("li", {}, text, el("small", {}, kind)))),
    section("Sources", [...sources.values()].map((fact) => sourceRow(fact, refresh))),
    section("Related topics", topic.related.map(topicRow)),
    section("Runs", topic.runs.map(({ run_id, question, status, at, stored }) =>
      el("li", {}, stored ? el("a", { href: `#/run/${run_id}` }, question) : question,
        el("small", {}, `${at.slice(0, 10)} · ${stored ? status.replace("_", " ") : "deleted"}`)))));
}

function sourceRow({ url, title, own }, refresh) {
  return el("li.with-action", {}, el("span", {}, link(title || url, url), el("small", {}, own ? "your document" : url)),
    forgetButton("button.small", "source", url, title || url, refresh));
}

async function graphOf(main, filter) {
  const width = Math.max(300, main.clientWidth - 48);
  const graph = await api(`${MEMORY}/graph?limit=${width < 560 ? 10 : 24}${filter}`);
  const target = ({ id, kind, name }) => `#/memory/${kind === "topic" ? id.slice(1) : `search/${encodeURIComponent(name)}`}`;
  return graph.edges.length > 0 && drawGraph(graph, width, target);
}

function section(title, rows) {
  return rows.length > 0 && [el("h2", {}, title), el("ul.entries", {}, rows)];
}

function topicRow({ id, name, facts, updated, private: isPrivate }) {
  return el("li", {}, el("a", { href: `#/memory/${id}` }, name),
    el("small", {}, `${facts} ${facts === 1 ? "fact" : "facts"} · ${updated}`, isPrivate && " · private"));
}

function factRow(fact, more) {
  const state = { superseded: `Superseded on ${fact.superseded}`, doubted: "No longer at its source" }[fact.state];
  const about = [
    state && el("strong", {}, state), fact.kind, `${fact.confidence} confidence`, link(fact.title || fact.url, fact.url),
    fact.own && "your document", fact.published ?? `read ${fact.seen}`, more,
  ].filter(Boolean);
  return el(`li.${fact.state}`, {}, fact.text, el("small", {}, about.map((part, n) => [n > 0 && " · ", part])));
}
