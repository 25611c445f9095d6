// Search the clusters, and split, merge or confirm them.

import { $, $$, count, make, number, percent, runs, say, showPager, showProgress } from "./dom.js";
import { UndoHistory, about, answer, call, queue, whenIdle } from "./server.js";

const view = $("#clusters");
const list = $("#cluster-list");
const history = new UndoHistory(view);
const HINT = "Tick rows to split them off, or to merge their clusters.";
const ticked = new Map(); // Each row's cluster, which may be off the page by now.
let place = { start: 0, rows: [] }; // With rows, only their clusters are shown.

export async function load() {
  const query = { search: $("#search").value, doubtful: $("#doubtful").checked };
  const found = await call("clusters", { ...query, rows: place.rows, start: place.rows.length ? 0 : place.start });
  if (place.start && !found.clusters.length) return goTo({ start: 0, rows: [] });
  const focused = document.activeElement.dataset.row;
  for (const cluster of found.clusters) {
    for (const row of cluster.members) if (ticked.has(row)) ticked.set(row, cluster);
  }
  showProgress(found.progress);
  showPager(view, found, place.start, (start) => queue(() => goTo({ start, rows: [] })));
  $("#stale").hidden = found.fitted;
  const back = make("button", { onclick: whenIdle(() => goTo({ ...place, rows: [] })) }, "‹ Back to the list");
  list.replaceChildren(...(place.rows.length ? [make("p", {}, back)] : []), ...found.clusters.map(card));
  if (!found.total) list.append(make("div.card.empty", {}, make("h2", {}, "No cluster found")));
  $(`[data-row="${focused}"]`, list)?.focus();
  showTicks();
}

function goTo(next) {
  place = next;
  scrollTo(0, 0);
  return load();
}

function card(cluster) {
  const { members, rows, near, doubtful, confirmed } = cluster;
  const filled = [...about.lines.keys()].filter((at) => rows.some(({ values }) => values[at].length));
  const line = ({ row, id, side, values, confidence }) => {
    const name = about.tables.length > 1 ? `${side ? "right" : "left"} ${id}` : id;
    const onchange = ({ target }) => tick(row, target.checked && cluster);
    const box = make("input", { type: "checkbox", "data-row": row, checked: ticked.has(row), onchange });
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, make("label", {}, box, make("bdi", {}, name))),
      filled.map((at) => make("td", {}, make("div.value", { dir: "auto" }, runs(values[at])))),
      make("td.number", {}, confidence === null ? "" : percent(confidence)),
    );
  };
  const compare = whenIdle(() => goTo({ ...place, rows: [members[0], ...near] }));
  const confirm = whenIdle(() => change("merge", { rows: members }, `Confirmed ${count(members.length, "row")} as one.`));
  return make(
    "article.card",
    {},
    make(
      "div.heading",
      {},
      make("h2", {}, `Cluster ${cluster.number}`),
      make("span.muted", {}, rows.length < members.length && `${rows.length} of `, count(members.length, "row")),
      doubtful && make("span.tag.unsure", {}, "in doubt"),
      confirmed && make("span.tag.same", {}, "confirmed"),
      make(
        "div.actions",
        {},
        near.length > 0 && !place.rows.length && make("button", { onclick: compare }, `See ${number(near.length)} similar`),
        members.length > 1 && !confirmed && make("button", { onclick: confirm }, "Confirm"),
      ),
    ),
    make(
      "div.scroll",
      {},
      make(
        "table",
        {},
        make(
          "thead",
          {},
          make(
            "tr",
            {},
            ["Row", ...filled.map((at) => about.lines[at])].map((label) => make("th", { scope: "col" }, label)),
            make("th.number", { scope: "col" }, "Confidence"),
          ),
        ),
        make("tbody", {}, rows.map(line)),
      ),
    ),
  );
}

function tick(row, cluster) {
  if (cluster) ticked.set(row, cluster);
  else ticked.delete(row);
  showTicks();
  say(view, ticked.size ? `${count(ticked.size, "row")} ticked in ${count(tickedClusters().length, "cluster")}.` : HINT);
}

const tickedClusters = () => [...new Map([...ticked.values()].map((own) => [own.members[0], own])).values()];
const tickedMembers = () => [...new Set(tickedClusters().flatMap(({ members }) => members))];

function showTicks() {
  const clusters = tickedClusters();
  $("#merge").disabled = clusters.length < 2;
  const partOfOne = clusters.length === 1 && clusters[0].members.length > ticked.size;
  $("#split").disabled = !partOfOne && clusters.length !== 2;
  $("#split").firstChild.data = clusters.length === 2 ? "Keep apart" : "Split off";
  $("#clear").disabled = !ticked.size;
}

async function change(name, body, done) {
  const made = await answer(name, body);
  if (made?.changes.length) history.push(made.changes);
  if (made) {
    ticked.clear();
    say(view, done);
  }
  await load();
}

$("#merge").onclick = whenIdle(() =>
  change("merge", { rows: tickedMembers() }, `Merged ${count(tickedClusters().length, "cluster")}.`),
);
$("#split").onclick = whenIdle(() => {
  const [one, other] = tickedClusters();
  if (other) return change("split", { rows: one.members, rest: other.members }, "Those clusters stay apart.");
  const rest = tickedMembers().filter((row) => !ticked.has(row));
  return change("split", { rows: [...ticked.keys()], rest }, `Split ${count(ticked.size, "row")} off.`);
});
$("#clear").onclick = () => {
  for (const box of $$("input", list)) box.checked = false;
  for (const row of ticked.keys()) tick(row, null);
};
$("#refit").onclick = whenIdle(async () => {
  say(view, "Refitting…");
  await call("refit");
  ticked.clear();
  await load();
  say(view, "Refitted to every answer.");
});
history.button.onclick = whenIdle(async () => {
  await history.undo((changes) => call("undo", { changes }));
  ticked.clear();
  say(view, "Took back the last change.");
  await load();
});

let typing;
$("#search").oninput = $("#doubtful").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => queue(() => goTo({ start: 0, rows: [] })), 200);
};

say(view, HINT);
