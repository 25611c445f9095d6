"use strict";
// The report of `rules`.

const itemName = (item) => (data.several ? `${item.field}=${item.value}` : item.value);
const sideName = (items) => items.map(itemName).join(", ");
const shortened = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

const rules = data.rules.map(([left, right, ...numbers]) => {
  const rule = Object.fromEntries(data.measures.map((name, at) => [name, Number(numbers[at])]));
  [rule.left, rule.right] = [left, right].map((ranks) => ranks.map((rank) => data.items[rank]));
  rule.itemset = d3.sort([...left, ...right]).join();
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
const liftColour = (rule) =>
  `color-mix(in oklab, var(--high) ${liftShare(rule.lift).toFixed()}%, var(--low))`;
const liftKey = () =>
  el("p.legend", el("span", `Lift ${lifts[0].toFixed(2)}`, el("i.ramp"), lifts[1].toFixed(2)));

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
  const further = !/^(count|exact_count|support|confidence|lift|p_adjusted)$/.test(name);
  return {
    name: title,
    number: true,
    further,
    key: (rule) => rule[name],
    cell: (rule) => format(rule[name]),
  };
}

function scatter(shown, width) {
  const supports = d3.extent(rules, (rule) => rule.support);
  const at = { x: "support", y: "confidence" };
  const share = d3.format(".3~p");
  const log = supports[1] > 10 * supports[0];
  const round = /^[125]/;
  const ticks = log
    ? d3
        .scaleLog(supports, [0, 1])
        .ticks()
        .filter((tick) => round.test(tick.toExponential()))
    : width / 110;
  return Plot.plot({
    width,
    height: 400,
    inset: 8,
    grid: true,
    marginTop: 26,
    marginBottom: 38,
    marginLeft: 46,
    x: {
      type: log ? "log" : "linear",
      domain: supports,
      ticks,
      tickFormat: share,
      label: log ? "Support, log scale" : "Support",
    },
    y: {
      domain: d3.extent(rules, (rule) => rule.confidence),
      ticks: 6,
      tickSize: 0,
      tickFormat: share,
      label: "Confidence",
    },
    color: { type: "identity" },
    marks: [
      Plot.dot(
        d3.sort(shown, (rule) => rule.lift),
        { ...at, r: shown.length > 500 ? 2.5 : 4, fill: liftColour, fillOpacity: 0.85 },
      ),
      Plot.tip(shown, Plot.pointer({ ...at, title: ruleTip, lineWidth: 24 })),
    ],
  });
}

function rulesView() {
  let shown = rules;
  const [left, right] = ["If", "Then"].map((label) => searchBox(label, "An item or variant"));
  const least = () => el("input", { type: "number", min: 0, step: "any" });
  const floors = [
    [least(), "support", 100, "Support ≥ %"],
    [least(), "confidence", 100, "Confidence ≥ %"],
    [least(), "lift", 1, "Lift ≥"],
  ];
  const side = (name, key) => ({
    name,
    key: (rule) => sideName(rule[key]),
    cell: (rule) => rule[key].map(itemView),
  });
  const table = listing(
    [side("If", "left"), side("Then", "right"), ...data.measures.map(measureColumn)],
    "rule",
  );
  const plot = chart("The rules by support, confidence and lift", (width) => scatter(shown, width));
  const graph = chart("A graph of the rules and their items", (width) => ruleGraph(shown, width));
  const status = el("span.muted.small");
  const filters = el(
    "div.controls.filters",
    el("label", "If", left),
    el("label", "Then", right),
    floors.map(([box, , , label]) => el("label", label, box)),
    status,
  );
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

  function toggle(label, style) {
    const box = el("input", { type: "checkbox" });
    box.onchange = () => table.node.classList.toggle(style);
    return el("label", box, label);
  }

  table.node.classList.add("brief");
  const varied = Object.values(data.items).some((item) => item.variants.length);
  const measures = `Support is the share of records that hold the whole rule. Confidence is how often “then” holds
    where “if” does, and lift how many times more often than in all records.`;
  return [
    filters,
    el(
      "div.halves",
      card(
        "plot",
        "Support, confidence and lift",
        partOf(rules.length, "rule") + "A dot for each rule: point at one to read it.",
        plot,
        liftKey(),
      ),
      card(
        "graph",
        "How items lead to one another",
        `Up to ${GRAPH_RULES} rules of high leverage. Each is a dot, with lines from its “if” items and arrows to its “then” items.`,
        graph,
        liftKey(),
      ),
    ),
    card(
      "rules",
      "Rules",
      partOf(rules.length, "rule") +
        measures +
        (varied ? " The exact count leaves variants out." : ""),
      el(
        "div.controls",
        varied && toggle("List the variants", "spelt"),
        toggle("More measures", "brief"),
      ),
      table.node,
    ),
  ];
}

if (rules.length) document.querySelector("main").append(...rulesView());
