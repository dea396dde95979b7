// The line of source that a comment or an item is about.

import { all } from "./page.js";

/** It starts on the evidence. Only a line that the marker has picked takes an item. */
export const cursor = { line: 0, isPicked: false };

export const lines = () => all("#file .source > code", HTMLElement);

/**
 * @param {number} line From 1, or 0 for none.
 * @param {boolean} isPicked
 * @param {ScrollLogicalPosition} [scroll]
 */
export function putCursor(line, isPicked, scroll) {
  const shown = lines();
  all("#file .cursor", HTMLElement).forEach((old) => old.classList.remove("cursor", "picked"));
  cursor.line = Math.min(line, shown.length);
  cursor.isPicked = isPicked && cursor.line > 0;
  const element = shown[cursor.line - 1];
  element?.classList.add("cursor");
  element?.classList.toggle("picked", cursor.isPicked);
  if (scroll) element?.scrollIntoView({ block: scroll });
}

/** @param {number} by */
export function moveCursor(by) {
  if (lines().length > 0) {
    putCursor(Math.max(cursor.line + by, 1), true, "nearest");
  } else {
    document.querySelector("#file")?.scrollBy(0, 60 * by);
  }
}

export const pickedLine = () => (cursor.isPicked ? cursor.line : null);
