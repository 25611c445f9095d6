"use strict";
// Rules as a graph: lines run from a rule's "if" items to its dot, and arrows on to its "then" items.

const GRAPH_RULES = 20;

const pen = document.createElement("canvas").getContext("2d");
pen.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;

function graphLabel(text) {
  let most = 24;
  while (pen.measureText(shortened(text, most)).width > 140 && most > 2) most--;
  return shortened(text, most);
}

function ruleGraph(shown, width) {
  const height = 400;
  const leverage = (rule) => rule.support * (1 - 1 / rule.lift);
  const most = Math.min(GRAPH_RULES, Math.floor(width / 24));
  const items = new Map();
  const dots = [];
  const drawn = new Set(); // Of the rules on the same items, only the first.
  for (const rule of d3.sort(
    shown,
    (rule) => -leverage(rule).toPrecision(4),
    (rule) => -rule.confidence,
  )) {
    const added = [...rule.left, ...rule.right].filter((item) => !items.has(item));
    if (dots.length === GRAPH_RULES) break;
    if (drawn.has(rule.itemset) || (dots.length && items.size + added.length > most)) continue;
    drawn.add(rule.itemset);
    for (const item of added)
      items.set(item, {
        name: itemName(item),
        label: graphLabel(item.value),
        field: data.several ? graphLabel(item.field) : "",
      });
    dots.push({ rule });
  }
  const names = [...items.values()];
  const into = dots.flatMap((dot) =>
    dot.rule.left.map((item) => ({ source: items.get(item), target: dot })),
  );
  const outOf = dots.flatMap((dot) =>
    dot.rule.right.map((item) => ({ source: dot, target: items.get(item) })),
  );
  layOut(names, dots, [...into, ...outOf], width, height);

  const line = {
    x1: (l) => l.source.x,
    y1: (l) => l.source.y,
    x2: (l) => l.target.x,
    y2: (l) => l.target.y,
  };
  const at = { x: "x", y: "y" };
  return Plot.plot({
    width,
    height,
    margin: 0,
    x: { domain: [-width / 2, width / 2], axis: null },
    y: { domain: [-height / 2, height / 2], axis: null },
    r: { range: [0, 7] },
    color: { type: "identity" },
    marks: [
      Plot.link(into, { ...line, stroke: "var(--faint)", strokeWidth: 1 }),
      Plot.arrow(outOf, {
        ...line,
        x2: (l) => landing(l)[0],
        y2: (l) => landing(l)[1],
        stroke: "var(--muted)",
        strokeWidth: 1,
        headLength: 10,
      }),
      Plot.dot(dots, { ...at, r: (dot) => dot.rule.support, fill: (dot) => liftColour(dot.rule) }),
      Plot.text(names, {
        ...at,
        text: "label",
        fill: "currentColor",
        stroke: "var(--surface)",
        strokeWidth: 5,
        fontWeight: 600,
      }),
      Plot.text(names, {
        ...at,
        text: "field",
        dy: -11,
        fontSize: 10,
        fill: "var(--muted)",
        stroke: "var(--surface)",
      }),
      Plot.tip(
        [...dots, ...names],
        Plot.pointer({
          ...at,
          title: (node) => node.name ?? ruleTip(node.rule),
          lineWidth: 24,
          maxRadius: 16,
        }),
      ),
    ],
  });
}

/** Where an arrow meets the box round its item's label. */
function landing({ source, target }) {
  const [dx, dy] = [source.x - target.x, source.y - target.y];
  const tall = target.field && dy > 0 ? 19 : 10;
  const share = Math.min(target.half / Math.abs(dx), tall / Math.abs(dy), 1);
  return [target.x + share * dx, target.y + share * dy];
}

/** Give each node an x and y: spread over the frame, with no label on another node. */
function layOut(names, dots, links, width, height) {
  const nodes = [...names, ...dots];
  for (const node of nodes)
    node.half = node.label
      ? d3.max([node.label, node.field], (text) => pen.measureText(text).width) / 2 + 4
      : 7;
  d3.forceSimulation(nodes)
    .force("links", d3.forceLink(links).distance(45))
    .force("apart", d3.forceManyBody().strength(-160))
    .force("x", d3.forceX().strength(0.12))
    .force("y", d3.forceY().strength(0.12))
    .stop()
    .tick(300);
  for (const [axis, room] of [
    ["x", width / 2 - 40],
    ["y", height / 2 - 20],
  ]) {
    const fit = d3.scaleLinear(
      d3.extent(nodes, (node) => node[axis]),
      [-room, room],
    );
    for (const node of nodes) node[axis] = fit(node[axis]);
  }
  for (let round = 0; round < 60; round++) {
    for (const [a, b] of d3.cross(nodes, nodes)) {
      const overlap = (a.field || b.field ? 30 : 21) - Math.abs(a.y - b.y);
      if (a.index >= b.index || overlap <= 0 || Math.abs(a.x - b.x) >= a.half + b.half) continue;
      const push = (a.y < b.y ? -overlap : overlap) / 2;
      a.y += push;
      b.y -= push;
    }
    for (const node of nodes) {
      node.x = Math.max(node.half - width / 2, Math.min(width / 2 - node.half, node.x));
      node.y = Math.max(18 - height / 2, Math.min(height / 2 - 10, node.y));
    }
  }
}
