"use strict";
// A table that sorts by any column and turns pages.

/** Each of the `columns` is {name, key(row), cell(row), number, further}. `show(rows)` fills the table. */
function listing(columns, noun) {
  const PAGE = 25;
  const collator = new Intl.Collator(undefined, { numeric: true });
  let [given, rows, first, sorted, sign] = [[], [], 0, null, 1];
  const body = el("tbody");
  const status = el("span.muted", { role: "status" });
  const [back, on] = [el("button", "Previous"), el("button", "Next")];
  const style = (column) => (column.number ? ".number" : "") + (column.further ? ".further" : "");
  const heads = columns.map((column) => {
    const button = el("button", column.name);
    button.onclick = () => {
      sign = sorted === column ? -sign : column.number ? -1 : 1;
      sorted = column;
      for (const head of heads) head.removeAttribute("aria-sort");
      button.parentNode.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      show(given);
    };
    return el(`th${style(column)}`, { scope: "col" }, button);
  });

  function show(some) {
    rows = given = some;
    if (sorted) {
      const compare = sorted.number ? (a, b) => (a > b) - (a < b) : collator.compare;
      rows = given.toSorted((a, b) => sign * compare(sorted.key(a), sorted.key(b)));
    }
    turnTo(0);
  }

  function turnTo(start) {
    first = start;
    const last = Math.min(first + PAGE, rows.length);
    const cell = (row, c) => el(`td${style(c)}`, { "data-name": c.name }, c.cell(row));
    const line = (row) =>
      el(
        "tr",
        columns.map((column) => cell(row, column)),
      );
    body.replaceChildren(...rows.slice(first, last).map(line));
    status.textContent = rows.length
      ? `${whole(first + 1)}–${whole(last)} of ${counted(rows.length, noun)}`
      : `No ${noun} fits.`;
    back.hidden = on.hidden = rows.length <= PAGE;
    back.disabled = first === 0;
    on.disabled = last === rows.length;
  }

  back.onclick = () => turnTo(first - PAGE);
  on.onclick = () => turnTo(first + PAGE);
  const table = el("table.listing", el("thead", el("tr", heads)), body);
  return { show, node: el("div", el("div.scroll", table), el("div.pager", status, back, on)) };
}

/** A sentence that says so, if the page holds only some of the result. */
const partOf = (held, noun) =>
  held < data.total ? `This page holds ${whole(held)} of the ${counted(data.total, noun)}. ` : "";
