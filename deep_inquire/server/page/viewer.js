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
  const { top } = source.getBoundingClientRect();
  panel.hidePopover();
  opener?.removeAttribute("aria-expanded");
  (opener = source).setAttribute("aria-expanded", "true");
  source.focus({ preventScroll: true });
  panel.showPopover({ source });
  scrollBy(0, source.getBoundingClientRect().top - top); // a wide screen, such as a grid, has to narrow
  return show([address]);
}

async function show(addresses) {
  trail = addresses;
  back.hidden = trail.length < 2;
  panel.setAttribute("aria-busy", "true");
  fill(content, el("p.waiting", {}, "Opening the source…"));
  panel.focus({ preventScroll: true });
  const card = document.createElement("template");
  try {
    card.innerHTML = await (await request(addresses.at(-1))).text();
  } catch (error) {
    card.content.append(el("p.notice.warn", { role: "alert" }, error.message));
  }
  if (trail !== addresses) return; // another was opened meanwhile
  fill(content, card.content);
  panel.setAttribute("aria-busy", "false");
  panel.scrollTop = 0;
  content.querySelector("[autofocus]")?.focus();
}

document.body.append(panel);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-card]");
  if (!button) return;
  if (panel.contains(button)) show([...trail, button.dataset.card]);
  else openCard(button.dataset.card, button);
});
panel.addEventListener("toggle", () => {
  if (!panel.matches(":popover-open")) opener?.removeAttribute("aria-expanded");
});
addEventListener("hashchange", () => panel.hidePopover());
