"use strict";
// The report of `dedupe` and `link`.

/** Counts differ by orders of magnitude, and a count of 1 must still have a bar. */
function countAxis(most, label) {
  const powers = Math.max(Math.ceil(Math.log10(most || 1)), 1);
  const ticks = d3.range(powers + 1).map((power) => 10 ** power);
  const domain = [0.5, Math.max(10, most * 2)];
  return {
    type: "log",
    domain,
    ticks: ticks.filter((t) => t <= domain[1]),
    tickFormat: "~s",
    tickSize: 0,
    grid: true,
    label,
  };
}

function fieldsCard() {
  const fields = data.fields.toSorted((a, b) => b.weight - a.weight);
  const most =
    d3.max(
      fields.flatMap((f) => [f.same, f.different]),
      Math.abs,
    ) || 1;
  const line = (field) =>
    el(
      "tr",
      el("th", { scope: "row" }, el("span.value", field.name)),
      el("td.wide", el("span.tag", field.kind.replace("_", " "))),
      el("td.number.wide", percent(field.filled)),
      el("td.number.wide", whole(field.distinct)),
      el("td", evidenceBar(field.different, most)),
      el("td", evidenceBar(field.same, most)),
    );
  const heads = el(
    "tr",
    el("th", "Field"),
    el("th.wide", "Kind"),
    el("th.number.wide", "Filled"),
    el("th.number.wide", "Values"),
    el("th", "In near misses"),
    el("th", "In matches"),
  );
  return card(
    "mattered",
    "What mattered",
    `Each field's average evidence for (+) or against (−) a match, in log odds. The fields at the top
    did most to tell matches from the likeliest pairs that were kept apart.`,
    el("table", el("thead", heads), el("tbody", fields.map(line))),
  );
}

function scoresCard() {
  const { matched, apart } = data.scores;
  const step = 1 / matched.length;
  const bins = matched.map((_, at) => ({
    from: at * step,
    matched: matched[at],
    apart: apart[at],
  }));
  const joined = data.link ? "linked" : "in one cluster";
  // A stack would mislead on a log scale, so a bin's shorter bar stands in front of its taller.
  const bars = bins.flatMap((bin) =>
    [
      { ...bin, count: bin.apart, fill: "var(--faint)" },
      { ...bin, count: bin.matched, fill: "var(--accent)" },
    ]
      .filter((bar) => bar.count)
      .sort((a, b) => b.count - a.count)
      .map((bar, front) => ({ ...bar, margin: step * (front ? 0.22 : 0.04) })),
  );
  const late = data.threshold > 0.7;
  const tip = (bin) =>
    `${bin.from.toFixed(2)} to ${(bin.from + step).toFixed(2)}\n` +
    `${whole(bin.matched)} ${joined}\n${whole(bin.apart)} kept apart`;
  const draw = (width) =>
    Plot.plot({
      width,
      height: 250,
      marginTop: 26,
      marginBottom: 38,
      x: {
        domain: [0, 1],
        ticks: 5,
        label: "Probability",
        labelAnchor: "center",
        labelArrow: "none",
      },
      y: countAxis(d3.max([...matched, ...apart]), "Pairs, log scale"),
      marks: [
        Plot.rect(bars, {
          x1: (bar) => bar.from + bar.margin,
          x2: (bar) => bar.from + step - bar.margin,
          y1: 0.5,
          y2: "count",
          fill: "fill",
        }),
        Plot.ruleX([data.threshold], { strokeDasharray: "4 3", strokeWidth: 1.5 }),
        Plot.text([data.threshold], {
          x: (threshold) => threshold,
          text: (threshold) => `Threshold ${threshold}`,
          frameAnchor: "top",
          textAnchor: late ? "end" : "start",
          dx: late ? -6 : 6,
          stroke: "var(--surface)",
          fill: "currentColor",
        }),
        Plot.tip(bins, Plot.pointerX({ x: (bin) => bin.from + step / 2, title: tip })),
      ],
    });
  return card(
    "scores",
    "Scores",
    `The ${counted(d3.sum([...matched, ...apart]), "pair")} compared. The fewer lie near the threshold, the surer the result.`,
    chart("A histogram of the pairs' probabilities", draw),
    legend(["faint", "kept apart"], ["accent", joined]),
  );
}

function sizesCard() {
  const kinds = [...new Set(data.sizes.map((bar) => bar.of))];
  const colours = ["accent", "low"];
  const bars = data.sizes.filter((bar) => bar.count);
  const across = (share) => (bar) =>
    sizes.indexOf(bar.size) - 0.4 + (0.8 * (kinds.indexOf(bar.of) + share)) / kinds.length;
  const sizes = [...new Set(data.sizes.map((bar) => bar.size))];
  const slanted = (width) => (width - 40) / sizes.length < 8 * d3.max(sizes, (size) => size.length);
  const short = (count) => (count < 1000 ? String(count) : d3.format(".2~s")(count));
  const draw = (width) =>
    Plot.plot({
      width,
      height: 250,
      marginTop: 26,
      marginBottom: slanted(width) ? 62 : 38,
      marginRight: 0,
      x: {
        domain: [-0.5, sizes.length - 0.5],
        ticks: d3.range(sizes.length),
        tickFormat: (at) => sizes[at],
        tickSize: 0,
        tickRotate: slanted(width) ? -40 : 0,
        label: data.link ? "Matches" : "Rows in the cluster",
        labelAnchor: "center",
        labelArrow: "none",
      },
      y: countAxis(
        d3.max(bars, (bar) => bar.count),
        `${data.link ? "Rows" : "Clusters"}, log scale`,
      ),
      marks: [
        Plot.rect(bars, {
          x1: across(0),
          x2: across(1),
          y1: 0.5,
          y2: "count",
          fill: (bar) => `var(--${colours[kinds.indexOf(bar.of)]})`,
          title: (bar) => `${whole(bar.count)} ${bar.of}`,
        }),
        Plot.text(bars, { x: across(0.5), y: "count", text: (bar) => short(bar.count), dy: -8 }),
      ],
    });
  const [title, about] = data.link
    ? ["Matches for each row", "How many rows of each table found no match, one, or several."]
    : [
        "Cluster sizes",
        "A cluster of one has no duplicate. One far larger than the rest deserves a look.",
      ];
  const key = data.link && legend(...kinds.map((kind, at) => [colours[at], kind]));
  return card("sizes", title, about, chart(title, draw), key);
}

const main = document.querySelector("main");
if (data.fields.length) main.append(fieldsCard());
if (data.sizes.length) main.append(el("div.halves", scoresCard(), sizesCard()));
if (data.selections.some((selection) => selection.groups.length)) main.append(groupsCard());
