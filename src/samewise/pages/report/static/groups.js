"use strict";
// Clusters and pairs, each with its rows, its evidence and its map.

const letter = (place) => String.fromCharCode(65 + place);
const distance = (metres) =>
  metres < 1000 ? `${Math.round(metres)} m` : `${whole(metres / 1000)} km`;

/** A bar that goes left of its middle for evidence against, and right for evidence for. */
function evidenceBar(amount, most) {
  if (amount === null || Math.abs(amount) < 0.05)
    return el("span.evidence.none", el("span.muted", "–"));
  const bar = el(amount > 0 ? "i.same" : "i.different");
  bar.style.width = `${(50 * Math.abs(amount)) / most}%`;
  return el("span.evidence", el("span", signed(amount)), el("span.track", bar));
}

function placeMap(group) {
  const { rows, neighbours } = group.map;
  const [west, east] = d3.extent(rows, (point) => point[0]);
  const [south, north] = d3.extent(rows, (point) => point[1]);
  const middle = [(west + east) / 2, (south + north) / 2];
  const offset = (point) =>
    Math.max(Math.abs(point[0] - middle[0]), Math.abs(point[1] - middle[1]));
  // Wide enough for a few neighbours, unless those are so far off that the rows would merge.
  const own = Math.max(d3.max(rows, offset), 15);
  const context = d3.sort(neighbours.map(offset)).slice(0, 6).at(-1) ?? 0;
  const reach = 1.55 * Math.max(own, Math.min(context, Math.max(5 * own, 500)));

  function draw(width) {
    const height = 230;
    const scale = (2 * reach) / Math.min(width, height); // Metres a pixel.
    const [across, up] = [(scale * width) / 2, (scale * height) / 2];
    const at = { x: (point) => point[0] - middle[0], y: (point) => point[1] - middle[1] };
    const near = neighbours.filter(
      (p) => Math.abs(at.x(p)) < across - 6 * scale && Math.abs(at.y(p)) < up - 6 * scale,
    );
    const spots = []; // Rows too close to draw apart share one marker.
    for (const point of rows.filter(([, , place]) => place < group.ids.length)) {
      const spot = spots.find((s) => Math.hypot(s[0] - point[0], s[1] - point[1]) < 9 * scale);
      if (spot) spot[2] += ` ${letter(point[2])}`;
      else spots.push([point[0], point[1], letter(point[2])]);
    }
    const bar = d3.tickStep(0, across, 2);
    const [left, bottom] = [-across + 12 * scale, -up + 12 * scale];
    const halo = { fill: "currentColor", stroke: "var(--sunken)" };
    return Plot.plot({
      width,
      height,
      margin: 0,
      x: { domain: [-across, across], axis: null },
      y: { domain: [-up, up], axis: null },
      marks: [
        Plot.dot(near, { ...at, r: 3, fill: "var(--faint)" }),
        Plot.dot(rows, { ...at, r: 5, fill: "var(--accent)", stroke: "var(--sunken)" }),
        Plot.text(spots, { ...at, ...halo, text: (spot) => spot[2], dy: -13, fontWeight: 600 }),
        Plot.line(
          [
            [left, bottom],
            [left + bar, bottom],
          ],
          { marker: "tick" },
        ),
        Plot.text([[left, bottom]], {
          ...halo,
          text: () => distance(bar),
          textAnchor: "start",
          dy: -12,
        }),
        Plot.text(["↑\nN"], {
          ...halo,
          frameAnchor: "top-right",
          textAnchor: "middle",
          dx: -14,
          dy: 8,
        }),
        Plot.tip(
          near,
          Plot.pointer({ ...at, title: (point) => point[2], lineWidth: 16, maxRadius: 14 }),
        ),
      ],
    });
  }

  const [a, b] = rows;
  const missing = [0, 1].filter((place) => !rows.some((point) => point[2] === place)).map(letter);
  const apart = missing.length
    ? `No position for ${missing.join(" or ")}.`
    : `A and B are ${distance(Math.hypot(b[0] - a[0], b[1] - a[1]))} apart.`;
  const grey =
    neighbours.some((point) => offset(point) < reach) &&
    " Grey dots are neighbours: point at one for its name.";
  const caption = el("figcaption.muted.small", apart, grey);
  return el("figure.map", chart("A map of the rows and their neighbours", draw), caption);
}

/** Two rows stand side by side; more go one under another. */
function rowsTable(group) {
  const most = Math.max(4, ...group.evidence.map(Math.abs));
  const pair = group.ids.length === 2;
  const side = (place) => (data.link ? ["left ", "right "][place] : "");
  const ids = group.ids.map((id, at) =>
    el("th", el("b", letter(at)), " ", side(at), el("span.value", id)),
  );
  const lines = [[el("th"), ...ids, el("th", "Evidence", !pair && " A–B")]];
  data.fields.forEach((field, at) => {
    if (group.cells[at].every((runs) => !runs.length)) return;
    const cells = group.cells[at].map((runs) => el("td", markedText(runs)));
    const name = el("th", el("span.value", field.name));
    const longest = d3.max(group.cells[at], (runs) => plainText(runs).length);
    if (!pair) name.style.minWidth = `${Math.min(longest, 10 + longest / 7, 30)}ch`;
    lines.push([name, ...cells, el("td", evidenceBar(group.evidence[at], most))]);
  });
  const [head, ...body] = (pair ? lines : d3.transpose(lines)).map((cells) => el("tr", cells));
  return el(
    "div.scroll",
    el(pair ? "table.pair" : "table.many", el("thead", head), el("tbody", body)),
  );
}

function groupView(group) {
  let title = `Cluster ${group.cluster}`;
  if (group.clusters) title = `Clusters ${group.clusters.join(" and ")}`;
  const mood = group.score >= 0.8 ? "same" : group.score > 0.2 ? "unsure" : "different";
  const score = `${group.cluster ? "lowest confidence" : "probability"} ${group.score.toFixed(2)}`;
  const some = group.size > group.ids.length ? `${group.ids.length} of its ` : "";
  return el(
    "article.group",
    el(
      "div.heading",
      !data.link && el("h3", title),
      el(`span.tag.${mood}`, score),
      group.cluster && el("span.muted.small", some + counted(group.size, "row")),
    ),
    el("div.content", rowsTable(group), group.map && placeMap(group)),
  );
}

function groupsCard() {
  const STEP = 10;
  const lists = data.selections.filter((selection) => selection.groups.length);
  const [about, list, status] = [el("p.about"), el("div"), el("span.muted", { role: "status" })];
  const [search, more] = [searchBox("Search this list"), el("button", "Show more")];
  let [current, found] = [null, []];
  const textOf = (group) =>
    [group.cluster, ...group.ids, ...group.cells.flat().map(plainText)].join(" ").toLowerCase();

  function extend() {
    const count = list.childElementCount;
    list.append(...found.slice(count, count + STEP).map(groupView));
    more.hidden = list.childElementCount === found.length;
    status.textContent = found.length
      ? `${list.childElementCount} of ${found.length}`
      : "Nothing in this list fits.";
  }

  function show(at) {
    current = at;
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === at));
    about.textContent = `${lists[at].about} ${
      lists[at].groups[0].cluster
        ? "A is the least sure row and B its best match; marks show how the others differ from B."
        : ""
    }`;
    found = lists[at].groups.filter((group) => search.holds(textOf(group)));
    list.replaceChildren();
    extend();
  }

  const tabs = lists.map(({ name }, at) =>
    Object.assign(el("button", name), { onclick: () => show(at) }),
  );
  search.oninput = () => show(current);
  more.onclick = extend;
  show(0);
  return el(
    "section.card",
    { id: "groups" },
    el("h2", data.link ? "Matches to check" : "Clusters to check"),
    el("div.controls", el("div.tabs", tabs), search),
    about,
    list,
    el("div.pager", status, more),
  );
}
