// Building elements. Strings always become text nodes, so outside text is never markup.

/** el("button.primary", {onclick}, "Save"). `on…` keys are listeners; false and null are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export function field(label, control) {
  return el("label.field", {}, el("span", {}, label), control);
}

export function tick(name, label, value) {
  return el("label.tick", {}, el("input", { type: "checkbox", name, value }), label);
}

export function select(name, choices, chosen) {
  const options = Object.entries(choices).map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text));
  return el("select", { name }, options);
}

export function link(text, url) {
  if (!/^https?:\/\//i.test(url ?? "")) return text;
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

let toastTimer;

export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), 7000);
}

/** A listener that shows its failure to the user. A form is not sent again while it is being sent. */
export function guarded(action) {
  let sending = false;
  return async (event) => {
    if (event?.type === "submit") {
      event.preventDefault();
      if (sending) return;
      sending = true;
    }
    try {
      await action(event);
    } catch (error) {
      toast(error.message);
    } finally {
      sending = false;
    }
  };
}

/** Runs `work` soon, and never twice at once; calls made meanwhile become one more run. */
export function throttled(work, milliseconds) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      await guarded(work)();
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
    }
    busy = false;
  };
}
