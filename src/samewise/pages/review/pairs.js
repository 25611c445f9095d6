// The most useful pair, side by side.

import { $, $$, WORDS, make, number, percent, runs, say, showProgress } from "./dom.js";
import { UndoHistory, about, answer, call, whenIdle } from "./server.js";

const view = $("#pairs");
const history = new UndoHistory(view);
const buttons = $$("[data-match]", view);
let pair = null;

export async function load() {
  show(await call("question"));
}

function show(question) {
  pair = question.pair;
  showProgress(question.progress);
  for (const button of buttons) button.disabled = !pair;
  $("#pair").replaceChildren(...(pair ? compared(pair) : [finished()]));
  scrollTo(0, 0);
}

function compared({ ids, lines, contributions, probability, metres }) {
  const longest = Math.max(3, ...contributions.map(Math.abs));
  const heading = (id, side) =>
    make("th", { scope: "col" }, about.tables.length > 1 ? `${about.tables[side].title} ` : "Row ", make("bdi", {}, id));
  const line = ({ label, field, sides }, at) =>
    make(
      field === null ? "tr.muted" : "tr",
      {},
      make("th", { scope: "row" }, make("bdi", {}, label)),
      sides.map((parts) => make("td", {}, make("div.value", { dir: "auto" }, runs(parts)))),
      make("td.lean", {}, field !== null && field !== lines[at - 1]?.field && lean(contributions[field], longest)),
    );
  const leanHeading = make("th.lean", { scope: "col" }, "Against · for");
  return [
    make(
      "div.heading",
      {},
      make("h2", {}, "Are these the same?"),
      metres !== null && make("span.tag", {}, `${distance(metres)} apart`),
      make("span.muted", {}, `${percent(probability)} likely`),
    ),
    make(
      "table",
      {},
      make("thead", {}, make("tr", {}, make("td", {}), ids.map(heading), leanHeading)),
      make("tbody", {}, lines.map(line)),
    ),
  ];
}

const distance = (metres) =>
  metres < 1000 ? `${Math.round(metres)} m` : `${number(Math.round(metres / 100) / 10)} km`;

function lean(logOdds, longest) {
  const bar = make(logOdds > 0 ? "i.for" : "i.against", {});
  bar.style.width = percent(Math.abs(logOdds) / longest / 2);
  const words = `${Math.abs(logOdds).toFixed(1)} ${logOdds > 0 ? "for" : "against"} a match`;
  return make("div.scale", { role: "img", "aria-label": words, title: words }, bar);
}

const finished = () =>
  make(
    "div.empty",
    {},
    make("h2", {}, "No pair is left to ask about"),
    make("p.muted", {}, "Look through the clusters, or export the result."),
  );

const named = (ids) => [make("bdi", {}, ids[0]), " and ", make("bdi", {}, ids[1])];

for (const button of buttons) {
  button.onclick = whenIdle(async () => {
    const { match } = button.dataset;
    const { rows, ids } = pair;
    const next = await answer("answer", { rows, match });
    if (!next) return load();
    if (next.changes.length) history.push({ changes: next.changes, ids });
    say(view, "Saved ", ...named(ids), ` as ${WORDS[match]}.`);
    show(next);
  });
}

history.button.onclick = whenIdle(async () => {
  const { ids } = await history.undo(({ changes }) => call("undo", { changes }));
  say(view, "Took back the answer on ", ...named(ids), ".");
  await load();
});

say(view, "Each answer is saved to ", make("bdi", {}, about.labels), ".");
