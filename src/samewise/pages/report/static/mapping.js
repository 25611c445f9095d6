"use strict";
// The report of `harden`.

const variants = data.rows.map(([field, value, usual, count, usualCount, why, similarity]) => {
  const text = `${plainText(value)} ${plainText(usual)}`.toLowerCase();
  return { field, value, usual, count, usualCount, why, similarity, text };
});

/** A menu of the values of `key`, with their counts. It hides if there is no choice. */
function menu(key, label, any) {
  const groups = [...Map.groupBy(variants, (row) => row[key])];
  const options = groups.map(([name, rows]) => el("option", `${name} (${whole(rows.length)})`));
  const box = el("select", { "aria-label": label }, el("option", any), options);
  box.hidden = groups.length < 2;
  box.holds = (row) => !box.selectedIndex || row[key] === groups[box.selectedIndex - 1][0];
  return box;
}

function mappingCard() {
  const search = searchBox("Search the spellings");
  const [field, why] = [menu("field", "Field", "Every field"), menu("why", "Why", "Every reason")];
  const spelling = (name, key) => ({
    name,
    key: (row) => plainText(row[key]),
    cell: (row) => markedText(row[key]),
  });
  const number = (name, key, format) => ({
    name,
    number: true,
    key: (row) => row[key],
    cell: (row) => (row[key] === null ? "–" : format(row[key])),
  });
  const table = listing(
    [
      !field.hidden && {
        name: "Field",
        key: (r) => r.field,
        cell: (r) => el("span.value", r.field),
      },
      spelling("Variant", "value"),
      spelling("Replaced by", "usual"),
      { name: "Why", key: (row) => row.why, cell: (row) => el("span.tag", row.why) },
      number("Rows", "count", whole),
      number("Rows of the usual", "usualCount", whole),
      number("Similarity", "similarity", (degree) => degree.toFixed(2)),
    ].filter(Boolean),
    "variant",
  );
  const filters = el("div.controls", search, field, why);
  filters.oninput = () =>
    table.show(
      variants.filter((row) => search.holds(row.text) && field.holds(row) && why.holds(row)),
    );
  table.show(variants);
  const about = [
    partOf(variants.length, "variant"),
    "To undo a replacement, write the mapping with ",
    el("code", "--save-mapping"),
    ", delete its row, and give the file back with ",
    el("code", "--mapping"),
    ".",
  ];
  return card("mapping", "The mapping", about, filters, table.node);
}

if (variants.length) document.querySelector("main").append(mappingCard());
