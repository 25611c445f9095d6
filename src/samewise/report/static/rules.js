"use strict";
// The report of `rules`.

const itemName = (item) => (data.several ? `${item.field}=${item.value}` : item.value);
const sideName = (items) => items.map(itemName).join(", ");
const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

const rules = data.rules.map(([left, right, ...numbers]) => {
  const rule = Object.fromEntries(data.measures.map((name, at) => [name, Number(numbers[at])]));
  [rule.left, rule.right] = [left, right].map((ranks) => ranks.map((rank) => data.items[rank]));
  return rule;
});
for (const item of Object.values(data.items)) {
  item.text = [itemName(item), ...item.variants].join(" ").toLowerCase();
}

const ruleTip = (rule) =>
  `If ${shortened(sideName(rule.left), 120)}\nthen ${shortened(sideName(rule.right), 120)}\n` +
  `support ${percent(rule.support)}, confidence ${percent(rule.confidence)}, lift ${rule.lift.toFixed(2)}`;

// The colours stay put while the filters change.
const lifts = d3.extent(rules, (rule) => rule.lift);
const liftShare = d3.scaleLog(lifts, [0, 100]);
const liftColour = (rule) => `color-mix(in oklab, var(--high) ${liftShare(rule.lift).toFixed()}%, var(--low))`;
const liftKey = () => el("p.legend", el("span", `Lift ${lifts[0].toFixed(2)}`, el("i.ramp"), lifts[1].toFixed(2)));

function itemView(item) {
  const listed = item.variants.join(", ") + (item.more ? ` and ${whole(item.more)} more` : "");
  return el(
    "span.item",
    data.several && el("span.value.muted", `${item.field} = `),
    el("span.value", item.value),
    listed && el("span.variants", { title: listed }, `+${whole(item.variants.length + item.more)}`),
    listed && el("span.spellings.value", listed),
  );
}

function measureColumn(name) {
  const formats = [
    [/count$/, whole],
    [/(support|confidence)$/, percent],
    [/^p_/, (p) => p.toPrecision(2)],
    [/^leverage/, (number) => number.toFixed(4)],
    [/./, (number) => (Number.isFinite(number) ? number.toFixed(2) : "∞")],
  ];
  const [, format] = formats.find(([pattern]) => pattern.test(name));
  const title = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  return { name: title, number: true, key: (rule) => rule[name], cell: (rule) => format(rule[name]) };
}

function scatter(shown, width) {
  const supports = d3.extent(rules, (rule) => rule.support);
  const at = { x: "support", y: "confidence" };
  const share = d3.format(".3~%");
  return Plot.plot({
    width,
    height: 400,
    inset: 8,
    grid: true,
    marginTop: 26,
    marginBottom: 38,
    marginLeft: 46,
    x: { type: supports[1] > 10 * supports[0] ? "log" : "linear", domain: supports, ticks: width / 110, tickFormat: ".3~%", label: "Support" },
    y: { domain: d3.extent(rules, (rule) => rule.confidence), ticks: 6, tickSize: 0, tickFormat: share, label: "Confidence" },
    color: { type: "identity" },
    marks: [
      Plot.dot(d3.sort(shown, (rule) => rule.lift), { ...at, r: shown.length > 500 ? 2.5 : 4, fill: liftColour, fillOpacity: 0.85 }),
      Plot.tip(shown, Plot.pointer({ ...at, title: ruleTip, lineWidth: 24 })),
    ],
  });
}

function rulesView() {
  let shown = rules;
  const [left, right] = [searchBox("If: an item or variant"), searchBox("Then: an item or variant")];
  const least = (label) => el("input", { type: "number", min: 0, step: "any", placeholder: label, "aria-label": label });
  const floors = [
    [least("Support ≥ %"), "support", 100],
    [least("Confidence ≥ %"), "confidence", 100],
    [least("Lift ≥"), "lift", 1],
  ];
  const side = (name, key) => ({ name, key: (rule) => sideName(rule[key]), cell: (rule) => rule[key].map(itemView) });
  const table = listing([side("If", "left"), side("Then", "right"), ...data.measures.map(measureColumn)], "rule");
  const plot = chart("The rules by support, confidence and lift", (width) => scatter(shown, width));
  const graph = chart("A graph of the rules and their items", (width) => ruleGraph(shown, width));
  const status = el("span.muted.small");
  const filters = el("div.controls.filters", left, right, floors.map(([box]) => box), status);
  const textOf = (items) => items.map((item) => item.text).join(" ");
  filters.oninput = () => {
    shown = rules.filter(
      (rule) =>
        floors.every(([box, name, unit]) => rule[name] >= box.value / unit - 1e-9) &&
        left.holds(textOf(rule.left)) &&
        right.holds(textOf(rule.right)),
    );
    status.textContent = counted(shown.length, "rule");
    table.show(shown);
    plot.redraw();
    graph.redraw();
  };
  filters.oninput();

  const spellings = el("input", { type: "checkbox" });
  spellings.onchange = () => table.node.classList.toggle("spelt", spellings.checked);
  const varied = Object.values(data.items).some((item) => item.variants.length);
  const measures = `Support is the share of records that hold the whole rule. Confidence is how often “then” holds
    where “if” does, and lift how many times more often than in all records.`;
  return [
    filters,
    el(
      "div.halves",
      card("plot", "Support, confidence and lift", "A dot for each rule. Point at one to read it.", plot, liftKey()),
      card("graph", "How items lead to one another", `Up to ${GRAPH_RULES} rules, the strongest by support and lift together.`, graph, liftKey()),
    ),
    card(
      "rules",
      "Rules",
      partOf(rules.length, "rule") + measures + (varied ? " The exact count leaves variants out." : ""),
      varied && el("label.controls", spellings, "List each item's variants"),
      table.node,
    ),
  ];
}

if (rules.length) document.querySelector("main").append(...rulesView());
