// What each key and button does.

import { cursor, lines, moveCursor, pickedLine, putCursor } from "./cursor.js";
import { dialogOf, open } from "./dialogs.js";
import { itemOf, openComment, openFilled, openGroup, openItem } from "./forms.js";
import { openMend } from "./mend.js";
import { all } from "./page.js";
import { ask, inTurn } from "./requests.js";
import { placeOf, state, trail } from "./view.js";

/** @param {import("./view.js").Place} at */
export const goTo = (at) => ask({ kind: "show" }, at);

/** @param {import("./requests.js").Action} action */
const sends = (action) => () => inTurn(() => ask(action));

/**
 * The one after the current one, going round.
 * @template {Element} T
 * @param {T[]} choices
 * @param {number} by
 */
function neighbour(choices, by) {
  const current = choices.findIndex((choice) => choice.hasAttribute("aria-current"));
  return choices.at((current + by) % choices.length);
}

/** The browser's own history would move only after the keys that wait had been carried out. */
async function goBack() {
  const last = trail.length - 1;
  const at = trail[last];
  if (!at) return;
  await goTo(at);
  trail.length = last;
}

/** @param {number} file */
const openFile = (file) => goTo({ ...state.at, file, as_lines: null });

/** @param {number} by */
const turnsFile = (by) => () =>
  inTurn(() => {
    const tab = neighbour(all("[data-do=openFile]", HTMLElement), by);
    return tab && openFile(Number(tab.dataset.file));
  });

/** @param {number} by */
const turnsProblem = (by) => () =>
  inTurn(() => {
    const link = neighbour(all("a.part", HTMLAnchorElement), by);
    return link && goTo(placeOf(link.hash));
  });

/** @param {string} hash Such as `#file2-14`, where files count from 1. */
export async function goToLine(hash) {
  const [file = 1, line = 1] = hash.slice("#file".length).split("-").map(Number);
  if (file - 1 !== state.at.file || lines().length === 0) await goTo({ ...state.at, file: file - 1, as_lines: true });
  putCursor(line, false, "center");
}

function nextEvidence() {
  const links = all("#evidence a.place", HTMLAnchorElement);
  const places = [...new Set(links.map((link) => link.hash))];
  const current = places.indexOf(`#file${(state.at.file ?? 0) + 1}-${cursor.line}`);
  const next = places[(current + 1) % places.length];
  links.find((link) => link.hash === next)?.scrollIntoView({ block: "nearest" });
  return next && goToLine(next);
}

/** @param {number} number */
function itemButton(number) {
  const button = document.getElementById(`item${number}`);
  if (!button) throw new Error(`There is no item ${number} here.`);
  return button;
}

/** @param {() => HTMLElement} find */
function toggle(find) {
  inTurn(() => {
    const button = find();
    const on = button.getAttribute("aria-pressed") !== "true";
    return ask({ kind: "toggle", id: itemOf(button).id, on, line: pickedLine() });
  });
}

/** @param {number} number */
export const toggleNumber = (number) => toggle(() => itemButton(number));

/** @param {number} number */
export const changeNumber = (number) => openItem(() => itemOf(itemButton(number)));

/** @type {Record<string, (button: HTMLElement) => void>} By a button's `data-do`. */
export const COMMANDS = {
  accept: sends({ kind: "accept" }),
  forgive: sends({ kind: "forgive" }),
  clear: sends({ kind: "clear" }),
  undo: sends({ kind: "undo" }),
  next: sends({ kind: "next" }),
  studentBefore: sends({ kind: "step", back: true }),
  studentAfter: sends({ kind: "step", back: false }),
  problemBefore: turnsProblem(-1),
  problemAfter: turnsProblem(1),
  fileBefore: turnsFile(-1),
  fileAfter: turnsFile(1),
  back: () => inTurn(goBack),
  queue: () => inTurn(() => goTo({})),
  openFile: (button) => inTurn(() => openFile(Number(button.dataset.file))),
  otherWay: () => inTurn(() => goTo({ ...state.at, as_lines: lines().length === 0 })),
  lineBefore: () => inTurn(() => moveCursor(-1)),
  lineAfter: () => inTurn(() => moveCursor(1)),
  letGo: () => inTurn(() => putCursor(cursor.line, false)),
  evidence: () => inTurn(nextEvidence),
  toggle: (button) => toggle(() => document.getElementById(button.id) ?? button),
  changeItem: (button) => openItem(() => itemOf(button)),
  addItem: () => openItem(null),
  removeComment: (button) => inTurn(() => ask({ kind: "remove-comment", id: button.dataset.id })),
  score: () => openFilled("score"),
  adjust: () => openFilled("adjust"),
  comment: openComment,
  group: openGroup,
  mend: openMend,
  line: () => open("line", () => {}),
  options: () => open("options", () => {}),
  help: () => dialogOf("help").showModal(),
  close: (button) => button.closest("dialog")?.close(),
};
