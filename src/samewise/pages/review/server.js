// Calls to the server, one action at a time, and the history that undoes them.

import { $, WORDS, confirmed, count, make } from "./dom.js";

export const about = await (await fetch("about")).json();

const UNREACHABLE =
  "The server does not answer, so this may not have been saved. Earlier answers are safe. " +
  "Start samewise review again to carry on.";
const LISTED = 6;

class Refusal extends Error {
  constructor(status, { detail, earlier }) {
    super(typeof detail === "string" ? detail : `The server failed (${status}). Its terminal may say why.`);
    Object.assign(this, { status, earlier });
  }
}

export async function post(name, body = {}) {
  const headers = { "Content-Type": "application/json", "X-Subject": about.subject };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Refusal(0, { detail: UNREACHABLE });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const call = async (name, body) => (await post(name, body)).json();

/** A call that answers. Resolves to null if it contradicts earlier answers, and those are to stay. */
export async function answer(name, body) {
  try {
    return await call(name, body);
  } catch (error) {
    if (!error.earlier) throw error;
    const more = error.earlier.length - LISTED;
    $("#overrule ul").replaceChildren(
      ...error.earlier.slice(0, LISTED).map(earlierAnswer),
      ...(more > 0 ? [make("li.muted", {}, `and ${count(more, "more answer")}`)] : []),
    );
    if (!(await confirmed($("#overrule")))) return null;
    return answer(name, { ...body, overrule: error.earlier.map(({ rows }) => rows.map(({ row }) => row)) });
  }
}

function earlierAnswer({ rows, match }) {
  const brief = ({ id, values }) =>
    make("div.brief", {}, make("bdi.muted", {}, id), " ", make("bdi", {}, values.filter(Boolean).join(" · ")));
  return make("li", {}, make(`span.tag.${WORDS[match]}`, {}, WORDS[match]), rows.map(brief));
}

let running = 0;
let last = Promise.resolve();

/** Run `action` after those before it, and show any refusal. */
export function queue(action) {
  running += 1;
  $("main").ariaBusy = "true";
  last = last.then(async () => {
    try {
      await action();
      $("#error").hidden = true;
    } catch (error) {
      Object.assign($("#error"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "center" });
      if (!(error instanceof Refusal)) reportError(error);
    }
    running -= 1;
    $("main").ariaBusy = String(running > 0);
  });
}

/** A handler that does nothing while the page is changing, so that nobody answers what they have not seen. */
export const whenIdle = (action) => () => running || queue(action);

/** What a view can undo. It lasts as long as the tab, through reloads and restarts. */
export class UndoHistory {
  #steps;

  constructor(view) {
    this.key = `${about.subject} ${view.id}`;
    this.button = $(".undo", view);
    this.#steps = JSON.parse(sessionStorage.getItem(this.key)) ?? [];
    this.#save();
  }

  push(step) {
    this.#steps.push(step);
    this.#save();
  }

  /** A step that the server refuses is forgotten, so that it does not bar those before it. */
  async undo(call) {
    const step = this.#steps.at(-1);
    try {
      await call(step);
      this.#steps.pop();
      return step;
    } catch (error) {
      if (error.status === 400) this.#steps.pop();
      throw error;
    } finally {
      this.#save();
    }
  }

  #save() {
    let kept = this.#steps.slice(-200);
    while (JSON.stringify(kept).length > 500_000) kept = kept.slice(1); // Storage has a quota.
    sessionStorage.setItem(this.key, JSON.stringify(kept));
    this.button.disabled = !this.#steps.length;
  }
}
