// Approve or turn down the variants that harden finds in a column.

import { $, $$, count, make, number, runs, say, showPager } from "./dom.js";
import { UndoHistory, about, call, queue, whenIdle } from "./server.js";

const view = $("#variants");
const list = $("#variant-list");
const picker = $("#column");
const history = new UndoHistory(view);
const columns = about.tables.flatMap((table, side) => table.columns.map((field) => ({ side, field })));
let [start, shown] = [0, []];
let current = null; // Null for the first variant of the page that is undecided.

export const column = () => columns[picker.selectedIndex] ?? {};

export async function load() {
  const found = await call("variants", { ...column(), start });
  shown = found.variants;
  current = Math.max(0, Math.min(current ?? shown.findIndex(isOpen), shown.length - 1));
  showPager(view, found, start, (to) => queue(() => goTo(to)));
  $("#undecided").textContent = found.total ? `${number(found.undecided)} to decide` : "";
  $("#approve").disabled = $("#keep").disabled = !shown.length;
  $("#approve-page").textContent = `Replace all ${shown.filter(isOpen).length || ""}`;
  $("#approve-page").disabled = !shown.some(isOpen);
  list.replaceChildren(shown.length ? table() : make("div.empty", {}, make("h2", {}, "No variants in this column")));
  if (document.activeElement === document.body) $$("input", list)[current]?.focus();
  return found;
}

const isOpen = ({ decided }) => decided === null;

function goTo(to) {
  [start, current] = [to, null];
  return load();
}

function table() {
  const line = ({ value, decided, sides, why, ...counts }, at) => {
    const choose = () => ([current, radio.checked] = [at, true]);
    const radio = make("input", { type: "radio", name: "variant", "data-row": at, checked: at === current, onfocus: choose });
    const spelling = (parts, times) => [make("span.value", {}, runs(parts)), times && make("span.times", {}, `×${number(times)}`)];
    const kept = decided === value;
    return make(
      "tr",
      { onclick: () => radio.focus() },
      make("td", {}, make("label", {}, radio, make("span", {}, spelling(sides[0], counts.count)))),
      make("td", {}, spelling(sides[1], counts.usual_count)),
      make("td.why.muted", {}, why),
      make("td", {}, decided !== null && make(`span.tag.${kept ? "different" : "same"}`, {}, kept ? "keep" : "replace")),
    );
  };
  const heading = (tag, text) => make(tag, { scope: "col" }, text);
  const headings = [heading("th", "Variant"), heading("th", "Usual spelling"), heading("th.why", "Why"), heading("th", "Decision")];
  return make("table", {}, make("thead", {}, make("tr", {}, headings)), make("tbody", {}, shown.map(line)));
}

async function decide(variants, spelling, ...words) {
  const decisions = variants.map((variant) => [variant.value, variant.decided, variant[spelling]]);
  try {
    await call("decide", { ...column(), decisions });
  } catch (error) {
    if (error.status === 400) await load();
    throw error;
  }
  history.push({ index: picker.selectedIndex, start, current, decisions });
  say(view, ...words);
  document.activeElement.blur();
  const last = variants.includes(shown.at(-1));
  current += 1;
  const { total, page } = await load();
  if (last && start + page < total) await goTo(start + page);
}

const quoted = (spelling) => make("q", {}, make("bdi", {}, shown[current][spelling]));

$("#approve").onclick = whenIdle(() => decide([shown[current]], "usual", quoted("value"), " becomes ", quoted("usual"), "."));
$("#keep").onclick = whenIdle(() => decide([shown[current]], "value", quoted("value"), " stays as it is."));
$("#approve-page").onclick = whenIdle(() => {
  const open = shown.filter(isOpen);
  return decide(open, "usual", `Approved ${count(open.length, "variant")}.`);
});
history.button.onclick = whenIdle(async () => {
  const step = await history.undo(({ index, decisions }) =>
    call("decide", { ...columns[index], decisions: decisions.map(([value, was, now]) => [value, now, was]) }),
  );
  [picker.selectedIndex, start, current] = [step.index, step.start, step.current];
  say(view, "Took back the last decision.");
  await load();
});

picker.append(
  ...columns.map(({ side, field }) => make("option", {}, about.tables.length > 1 ? `${about.tables[side].title}: ${field}` : field)),
);
picker.onchange = () => queue(() => goTo(0));
say(view, "Each decision is saved to ", make("bdi", {}, about.mapping), ".");
