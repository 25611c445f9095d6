"use strict";
// What every view shares. A user's text reaches the page only as a text node.

const data = JSON.parse(document.getElementById("data").textContent);

/** An element, as in `el("td.number", "12")`. Plain objects among the `parts` set attributes. */
function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || typeof part === "string") node.append(part);
    else if (part) for (const [key, value] of Object.entries(part)) node.setAttribute(key, value);
  }
  return node;
}

const wholes = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const whole = (number) => wholes.format(number);
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(1);

/** A share, which is rounded to neither 0% nor 100% unless it is that. */
function percent(share) {
  if (share > 0 && share < 0.01) return `${(100 * share).toPrecision(2)}%`;
  return share < 1 && share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/** Runs of [text, differs]. One mark covers neighbouring words. */
function markedText(runs) {
  const parts = [];
  runs.forEach(([text, differs], at) => {
    const between = text === " " && runs[at - 1]?.[1] && runs[at + 1]?.[1];
    if (!differs && !between) parts.push(text);
    else if (parts.at(-1) instanceof Node) parts.at(-1).append(text);
    else parts.push(el("mark", text));
  });
  return el("span.value", parts);
}

const plainText = (runs) => runs.map(([text]) => text).join("");

function card(id, title, about, ...content) {
  return el("section.card", { id }, el("h2", title), el("p.about", about), content);
}

function legend(...entries) {
  const key = ([style, text]) => el("span", el(`i.${style}`), text);
  return el("p.legend", entries.map(key));
}

/** A search box, whose `holds(text)` says whether lower-case text has every word typed. */
function searchBox(label, placeholder = label) {
  const box = el("input", { type: "search", placeholder, "aria-label": label });
  box.holds = (text) =>
    box.value
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word));
  return box;
}

/** A frame that `draw(width)` fills, again whenever the width changes or on `redraw()`. */
function chart(label, draw) {
  const frame = el("div.chart", { role: "img", "aria-label": label });
  let width = 0;
  frame.redraw = () => width && frame.replaceChildren(draw(width));
  new ResizeObserver(() => {
    if (frame.clientWidth === width) return;
    width = frame.clientWidth;
    requestAnimationFrame(frame.redraw);
  }).observe(frame);
  return frame;
}
