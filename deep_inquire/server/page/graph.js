// Draws topics and entities as linked labels. The same graph always gets the same layout.

const STEPS = 300;
const ROW = 38; // the height that a label keeps clear
const LETTER = 6.4;

export function drawGraph({ nodes, edges }, width, target) {
  const height = Math.min(480, 120 + nodes.length * (width < 560 ? 30 : 16));
  const longest = width < 560 ? 20 : 28;
  const points = new Map(nodes.map((node, n) => {
    const label = node.name.length > longest ? `${node.name.slice(0, longest - 1)}…` : node.name;
    const angle = n * 2.4;
    return [node.id, { node, label, half: label.length * LETTER / 2 + 8, x: Math.cos(angle) * (20 + 6 * n), y: Math.sin(angle) * (20 + 6 * n) }];
  }));
  const lines = edges.map(({ source, target: end, label }) => ({ from: points.get(source), to: points.get(end), label }));
  settle([...points.values()], lines, width, height);
  return svg("svg", { class: "graph", viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, role: "group", "aria-label": "Graph of topics and entities" },
    ...lines.map(({ from, to, label }) =>
      svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, class: from.node.kind === "topic" ? "" : "relation" },
        svg("title", {}, `${from.node.name} ${label} ${to.node.name}`))),
    ...[...points.values()].map(({ node, label, x, y }) =>
      svg("a", { href: target(node), class: node.kind === "topic" ? "topic" : "entity" },
        svg("title", {}, `${node.name} (${node.kind})`),
        svg("circle", { cx: x, cy: y, r: node.kind === "topic" ? 7 : 4.5 }),
        svg("text", { x, y: y + 20 }, label))));
}

/** Linked points pull together, all points push apart, and labels may not overlap. */
function settle(points, lines, width, height) {
  const gap = Math.min(170, .7 * Math.sqrt(width * height / points.length));
  for (let step = 0; step < STEPS; step++) {
    const heat = Math.max(0, 1 - step / (STEPS * .85));
    for (const { from, to } of lines) part(from, to, (distance) => (gap / 2 - distance) * .15 * heat);
    points.forEach((one, n) => {
      for (const other of points.slice(n + 1)) {
        part(one, other, (distance) => Math.min(20, 3.5 * gap / distance) * heat);
        const across = one.half + other.half - Math.abs(one.x - other.x);
        const down = ROW - Math.abs(one.y - other.y);
        if (heat < .3 && across > 0 && down > 0) {
          const [axis, overlap] = across < down ? ["x", across] : ["y", down];
          const shift = (one[axis] < other[axis] ? -overlap : overlap) / 2;
          one[axis] += shift;
          other[axis] -= shift;
        }
      }
      one.x = within(one.x * (1 - .03 * heat * height / width), width / 2 - one.half);
      one.y = within(one.y * (1 - .06 * heat * width / height), height / 2 - 30);
    });
  }
}

function part(one, other, push) {
  const [dx, dy] = [one.x - other.x, one.y - other.y];
  const distance = Math.max(1, Math.hypot(dx, dy));
  const share = push(distance) / distance;
  for (const [point, sign] of [[one, 1], [other, -1]]) {
    point.x += sign * dx * share;
    point.y += sign * dy * share;
  }
}

const within = (value, most) => Math.max(-most, Math.min(most, value));

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
