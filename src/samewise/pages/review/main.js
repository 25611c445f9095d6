// The views, the keys and the export.

import * as clusters from "./clusters.js";
import { $, $$, confirmed, make } from "./dom.js";
import * as pairs from "./pairs.js";
import { about, post, queue } from "./server.js";
import * as variants from "./variants.js";

const VIEWS = { pairs, clusters, variants };
const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

function showView() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "pairs";
  for (const section of $$("main > section")) section.hidden = section.id !== name;
  for (const link of $$("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  $("#progress").hidden = name === "variants";
  queue(VIEWS[name].load);
}

const visible = (selector) => $$(selector).filter((element) => element.checkVisibility());

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("dialog[open]")) return;
  const searching = target.type === "search";
  if (searching && key === "Escape") return target.blur();
  if (searching && key !== "ArrowDown" && key !== "Enter") return;
  if (target.matches("select") && key.startsWith("Arrow")) return;
  const rows = visible("[data-row]");
  if (rows.length && (searching || key in STEPS)) {
    event.preventDefault();
    return rows[target.dataset.row ? rows.indexOf(target) + STEPS[key] : 0]?.focus();
  }
  const control = visible("[data-key]").find(({ dataset }) => dataset.key.split(" ").includes(key.toLowerCase()));
  if (!control || event.repeat) return; // A key held down must not answer pair after pair.
  event.preventDefault();
  if (control.matches("input, select")) control.focus();
  else control.click();
}

async function download() {
  if (!(await confirmed($("#export")))) return;
  const [what, ending] = [$("[name=what]:checked").value, $("#ending").value];
  queue(async () => {
    const column = variants.column();
    const file = await (await post("export", { what, ending, ...column })).blob();
    const stem = about.tables[what === "hardened" ? column.side : 0].title.split(".")[0];
    const href = URL.createObjectURL(file);
    make("a", { href, download: `${stem}-${what}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    showView();
  });
}

for (const control of $$("[data-key]")) {
  const [key] = control.dataset.key.split(" ");
  control.ariaKeyShortcuts = control.dataset.key;
  if (control.matches("a, button")) control.append(make("kbd", { "aria-hidden": "true" }, key.toUpperCase()));
}
$("#title").textContent = about.tables.map(({ title }) => title).join(" and ");
document.title = `${$("#title").textContent} · samewise review`;
$("#result-name").textContent = about.tables.length > 1 ? "A row for each match" : "Every row, with its cluster";
$("#open-export").onclick = download;
addEventListener("keydown", onKey);
addEventListener("hashchange", showView);
showView();
