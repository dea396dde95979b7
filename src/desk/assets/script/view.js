// Puts a view that the server drew on the page, and keeps the address in step with it.

import { cursor, putCursor } from "./cursor.js";
import { all, one } from "./page.js";

/** @typedef {{student?: string | null, problem?: string | null, file?: number | null, as_lines?: boolean | null}} Place */
/**
 * @typedef {object} ViewState
 * @property {Place} at
 * @property {unknown} [seen] Goes back with each save, so that one over a newer mark is refused.
 * @property {number | null} [line] Where the evidence is.
 * @property {Record<string, Record<string, string | null> | null>} [forms] What each dialogue starts with.
 */

const PANES = "#file, #marks, #evidence";
const main = one("#view", HTMLElement);

/** @type {ViewState} */
export let state = { at: {} };

/** @type {Place[]} Where the marker has been, the latest last. */
export const trail = [];

/** @param {Place} at */
const addressOf = (at) => `#${at.student ?? ""}/${encodeURIComponent(at.problem ?? "")}`;

/**
 * @param {string} hash
 * @returns {Place}
 */
export function placeOf(hash) {
  // Unlike decodeURIComponent, this takes an address that was cut short.
  const [student, problem] = (new URLSearchParams(`at=${hash.slice(1)}`).get("at") ?? "").split("/");
  return { student: student || null, problem: problem || null };
}

/** @param {string} html */
export function show(html) {
  const before = state.at;
  const scrolled = all(PANES, HTMLElement).map((pane) => pane.scrollTop);
  const focused = document.activeElement?.id;
  main.innerHTML = html;
  state = JSON.parse(one("[data-state]", HTMLElement, main).dataset.state ?? "");
  const { at } = state;

  const isSameWork = addressOf(at) === addressOf(before);
  if (!isSameWork) trail.push(before);
  const isSameFile = isSameWork && at.file === before.file && at.as_lines === before.as_lines;
  all(PANES, HTMLElement).forEach((pane, index) => {
    if (pane.id === "file" ? isSameFile : isSameWork) pane.scrollTop = scrolled[index] ?? 0;
  });
  if (isSameFile) {
    putCursor(cursor.line, cursor.isPicked);
  } else {
    putCursor(state.line ?? 0, false, "center");
    // On a narrow screen the marks and the evidence come first.
    if (!isSameWork) window.scrollTo(0, 0);
  }
  if (!document.querySelector("dialog[open]")) {
    const again = isSameWork && focused ? document.getElementById(focused) : null;
    (again ?? document.getElementById("file"))?.focus({ preventScroll: true });
  }
  if (addressOf(placeOf(location.hash)) !== addressOf(at)) {
    history[location.hash ? "pushState" : "replaceState"](null, "", addressOf(at));
  }
}
