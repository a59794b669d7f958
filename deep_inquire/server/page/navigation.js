// The navigation: which place is the current one, and its menu on a phone.

const menu = document.getElementById("menu");
const side = document.getElementById("side");
const isOpen = () => menu.getAttribute("aria-expanded") === "true";

function setOpen(open) {
  menu.setAttribute("aria-expanded", open);
  // The menu covers the screen, so the keyboard must not reach what is under it.
  document.getElementById("main").inert = open;
}

/** `view` is the first part of the address. A run has no place here: the history marks it. */
export function showPlace(view) {
  setOpen(false);
  for (const link of side.querySelectorAll(".places a")) {
    if (link.hash.split("/")[1] === view) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}

menu.addEventListener("click", () => setOpen(!isOpen()));
side.addEventListener("click", ({ target }) => target.closest("a") && setOpen(false));
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !isOpen()) return;
  setOpen(false);
  menu.focus();
});
new ResizeObserver(() => menu.offsetParent || setOpen(false)).observe(menu);
