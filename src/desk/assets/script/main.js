// Starts the desk, and hands each key and click to its command.

import { COMMANDS, changeNumber, goTo, goToLine, toggleNumber } from "./commands.js";
import { lines, putCursor } from "./cursor.js";
import { choose, options } from "./options.js";
import { all } from "./page.js";
import { inTurn, isBusy, post } from "./requests.js";
import { placeOf, state } from "./view.js";

/** Well within the time for which the server keeps a marker's claim. */
const STAY_EVERY_MS = 30_000;

/** @type {Record<string, string>} */
const KEYS = {
  a: "accept", f: "forgive", s: "score", c: "comment", i: "addItem", x: "clear", u: "undo",
  g: "group", w: "adjust", m: "mend", n: "next", p: "back", q: "queue", o: "options", "?": "help",
  e: "evidence", l: "line", v: "otherWay", "[": "fileBefore", "]": "fileAfter",
  ",": "problemBefore", ".": "problemAfter",
};
/** @type {Record<string, string>} In the queue, these scroll the page. */
const KEYS_AT_WORK = {
  k: "lineBefore", j: "lineAfter", ArrowUp: "lineBefore", ArrowDown: "lineAfter",
  ArrowLeft: "studentBefore", ArrowRight: "studentAfter", Escape: "letGo",
};

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function commandFor(event) {
  // Caps Lock must not stop the keys.
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A key that is still waiting its turn may open some work.
  const name = KEYS[key] ?? (state.at.student || isBusy() ? KEYS_AT_WORK[key] : undefined);
  // A key that is held down may move the cursor, but must not mark one student after another.
  if (event.repeat && !name?.startsWith("line")) return undefined;
  if (name) return () => COMMANDS[name]?.(document.body);
  if (/^[0-9]$/.test(key)) return () => toggleNumber(Number(key) || 10);
  const digit = /^Digit([0-9])$/.exec(event.code)?.[1];
  return digit ? () => changeNumber(Number(digit) || 10) : undefined;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // Some keyboards need AltGr or Option for a bracket.
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(event.key));
  if (hasModifier || event.isComposing) return;
  if (document.querySelector("dialog[open]")) {
    if (event.key === "Enter" && !event.shiftKey && target instanceof HTMLTextAreaElement && !target.closest("#mend")) {
      event.preventDefault();
      target.form?.requestSubmit();
    }
    return;
  }
  const command = commandFor(event);
  if (command) event.preventDefault();
  command?.();
});

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const button = event.target.closest("[data-do]");
  const place = event.target.closest("a.place");
  const line = event.target.closest("#file .source > code");
  if (button instanceof HTMLElement) {
    COMMANDS[button.dataset.do ?? ""]?.(button);
  } else if (place instanceof HTMLAnchorElement) {
    event.preventDefault();
    inTurn(() => goToLine(place.hash));
  } else if (line instanceof HTMLElement) {
    putCursor(lines().indexOf(line) + 1, !line.classList.contains("picked"));
  }
});

function followAddress() {
  const hash = location.hash;
  all("dialog[open]", HTMLDialogElement).forEach((dialog) => dialog.close());
  inTurn(() => goTo(placeOf(hash)));
}

/** @param {string} kind */
function tellOfClaim(kind) {
  // If it is lost, the claim runs out by itself, and the next save is still checked.
  if (state.at.student) post({ kind }).catch(() => {});
}

window.addEventListener("hashchange", followAddress);
window.addEventListener("pagehide", () => tellOfClaim("leave"));
setInterval(() => tellOfClaim("stay"), STAY_EVERY_MS);
choose(options);
followAddress();
