// The one source viewer. Any button with `data-card` opens it, on any screen.

import { request, SESSIONS } from "./api.js";
import { el, fill } from "./dom.js";

const content = el("div");
const back = el("button.close", { hidden: true, onclick: () => show(trail.slice(0, -1)) }, "Back");
const close = el("button.close", { onclick: () => panel.hidePopover() }, "Close");
const panel = el("aside.proof", { popover: true, lang: "en", tabindex: -1, "aria-label": "Evidence" }, close, back, content);
let trail = []; // from the card that was opened to the input that is shown
let opener;

/** For `data-card`: a claim's number (`claim`, `trace`), or some of a run's evidence (`keys`). */
export function cardAddress(run, { keys = [], ...aim }) {
  const query = new URLSearchParams([...Object.entries(aim), ...keys.map((key) => ["key", key])]);
  return `${SESSIONS}/${encodeURIComponent(run)}/card?${query}`;
}

/** Opens a card beside `source`, which gets the focus back afterwards. */
export function openCard(address, source) {
  return open(fetched(address), source);
}

/** The same for a card that the server has sent already. */
export function showCard(html, source) {
  return open(() => html, source);
}

const fetched = (address) => async () => (await request(address)).text();

function open(load, source) {
  const { top } = source.getBoundingClientRect();
  panel.hidePopover();
  opener?.removeAttribute("aria-expanded");
  (opener = source).setAttribute("aria-expanded", "true");
  source.focus({ preventScroll: true });
  panel.showPopover({ source });
  scrollBy(0, source.getBoundingClientRect().top - top); // a wide screen, such as a grid, has to narrow
  return show([load]);
}

async function show(loaders) {
  trail = loaders;
  back.hidden = trail.length < 2;
  panel.setAttribute("aria-busy", "true");
  fill(content, el("p.waiting", {}, "Opening the source…"));
  panel.focus({ preventScroll: true });
  const card = document.createElement("template");
  try {
    card.innerHTML = await loaders.at(-1)();
  } catch (error) {
    card.content.append(el("p.notice.warn", { role: "alert" }, error.message));
  }
  if (trail !== loaders) return; // another was opened meanwhile
  fill(content, card.content);
  panel.setAttribute("aria-busy", "false");
  panel.scrollTop = 0;
  content.querySelector("[autofocus]")?.focus();
}

document.body.append(panel);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-card]");
  if (!button) return;
  if (panel.contains(button)) show([...trail, fetched(button.dataset.card)]);
  else openCard(button.dataset.card, button);
});
panel.addEventListener("toggle", () => {
  if (!panel.matches(":popover-open")) opener?.removeAttribute("aria-expanded");
});
addEventListener("hashchange", () => panel.hidePopover());
