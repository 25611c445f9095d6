// Building the page. Text only ever goes in as text nodes.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** `tag` may end in classes, as "td.value". A child that is false or null is left out. */
export function make(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child !== null));
  return element;
}

/** Text with its differences marked, unless that would only make a wall of marks. */
export function runs(parts) {
  const length = (some) => some.reduce((sum, [text]) => sum + text.length, 0);
  const differing = length(parts.filter(([, differs]) => differs));
  const wall = differing > 60 && differing > 0.6 * length(parts);
  return parts.map(([text, differs]) => (differs && !wall ? make("mark", {}, text) : text));
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

export const WORDS = { yes: "same", no: "different", unsure: "unsure" };

export function say(view, ...words) {
  $(".status", view).replaceChildren(...words);
}

export function showProgress(progress) {
  const figure = (value, words) => make("span", {}, make("strong", {}, value), ` ${words}`);
  const clusters = progress.in_doubt === 1 ? "cluster" : "clusters";
  const doubt = figure(number(progress.in_doubt) + (progress.at_least ? "+" : ""), `${clusters} in doubt`);
  doubt.id = "in-doubt";
  const answers = Object.entries(WORDS).map(([match, word]) => figure(number(progress[match]), word));
  $("#progress").replaceChildren(doubt, make("span", {}, answers));
}

export function showPager(view, { total, page }, start, turnTo) {
  const turn = (label, sign, to) =>
    make("button", { "aria-label": label, disabled: to < 0 || to >= total, onclick: () => turnTo(to) }, sign);
  const range = `${number(start + 1)}–${number(Math.min(start + page, total))} of ${number(total)}`;
  const pager = $(".pager", view);
  const focused = [...pager.children].indexOf(document.activeElement);
  pager.hidden = total <= page;
  pager.replaceChildren(
    make("span.muted", {}, range),
    turn("Previous page", "‹", start - page),
    turn("Next page", "›", start + page),
  );
  pager.children[focused]?.focus();
}

/** Show a dialog, and resolve to whether the person chose to go on. */
export function confirmed(dialog) {
  for (const button of $$("button", dialog)) button.onclick = () => dialog.close(button.value);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "go")));
}
