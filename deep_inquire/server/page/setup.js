// What works with the keys that the server has, and how to add the others.

import { el } from "./dom.js";

const ADDITIONS = [
  {
    name: "A model",
    isSet: (server) => server.has_model,
    says: () => "writes reports and checks their wording. Until then, code quotes the sources and works out the figures.",
    line: "LLM_API_KEY=your-key",
    or: ["For another provider or a local model, set ", el("code", {}, "LLM_BASE_URL"), "."],
  },
  {
    name: "Web search",
    isSet: (server) => server.search === "set",
    says: (server) => server.search === "keyless"
      ? "is tried with no key, which is often blocked. A key from serper.dev makes it reliable."
      : "is turned off in the server's list of engines. It needs an engine there, and its key.",
    line: "SERPER_API_KEY=your-key",
  },
  {
    name: "SEC filings",
    isSet: (server) => server.has_sec,
    says: () => "are fetched for any US-listed company. The SEC needs no key, only your name and email.",
    line: 'SEC_USER_AGENT="Your Name you@example.com"',
  },
];

/** For the first screen. Nothing, once all is set. */
export function setupNotice(server) {
  const missing = ADDITIONS.filter(({ isSet }) => !isSet(server));
  const place = (href, text) => el("a", { href }, text);
  return missing.length > 0 && el("details.setup", { open: !server.has_model },
    el("summary", {}, "What works now, and what you can add"),
    el("ul", {},
      el("li", {}, el("b", {}, "Questions about your files."), " Attach them above."),
      el("li", {}, el("b", {}, "Jobs on your files:"), " a ", place("#/jobs/grid", "grid"), ", ",
        place("#/jobs/statements", "statements"), ", a ", place("#/jobs/diff", "redline"), ", ",
        place("#/jobs/guidance", "guidance"), " or an ", place("#/jobs/note", "earnings note"), "."),
      el("li", {}, el("b", {}, "Memo checks:"), " hold ", place("#/memo", "a memo's figures"), " against your files.")),
    el("p", {}, "To add more, put its line in a file named ", el("code", {}, ".env.secret"),
      ", in the folder where the server was started, and start it again."),
    el("ul", {}, missing.map(({ name, says, line, or }) =>
      el("li", {}, el("b", {}, name), " ", says(server), " ", or, el("pre", {}, line)))));
}
