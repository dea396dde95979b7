// Sorts and searches the table of students, and keeps the reader's place for their return. The
// page is complete without it.
"use strict";

/** @typedef {{ column: number, direction: number }} Sort */
/** @typedef {{ sorts: Sort[], search: string, status: string, open: [string, boolean][], top: number }} View */

const table = /** @type {HTMLTableElement} */ (document.getElementById("scores"));
const scroller = /** @type {HTMLElement} */ (document.getElementById("scroller"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const statusChoice = /** @type {HTMLSelectElement} */ (document.getElementById("status"));
const shownCount = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const headings = [...table.rows[0].cells];
const lists = [...document.querySelectorAll("details")];
const collator = new Intl.Collator("en", { numeric: true });
const storageKey = `fairmark ${location.pathname}`;

/**
 * The latest last. Each leaves ties in the order of the one before.
 * @type {Sort[]}
 */
let sorts = [];

const rows = [...table.tBodies[0].rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent ?? "");
  const section = plain(element.querySelector(".section")?.textContent ?? "");
  return { element, cells, section, words: plain(`${cells[0]} ${element.dataset.email} ${section}`) };
});

/**
 * Typing "zoe" finds "Zoë".
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * An empty cell is 0, and no mark sorts below any number.
 * @param {string} text
 */
function figure(text) {
  const number = Number(text.replace("\u2212", "-"));
  return Number.isNaN(number) ? Number.MIN_SAFE_INTEGER : number;
}

function draw() {
  const query = plain(search.value).trim();
  const words = query.split(/\s+/);
  // The words of "Lab A" are in most rows, so a section's whole name finds only that section.
  const isSection = words.length > 1 && rows.some((row) => row.section === query);
  const status = statusChoice.value;
  const shown = rows
    .filter((row) => (isSection ? row.section === query : words.every((word) => row.words.includes(word))))
    .filter((row) => !status || row.cells[1] === status);
  // Emptied first, since moving rows out of a live table one by one is slow in a large class.
  table.tBodies[0].replaceChildren();
  table.tBodies[0].append(...shown.map((row) => row.element));
  shownCount.value = `${shown.length} of ${rows.length}`;
  scroller.scrollTop = 0;
}

/** @param {Sort} sort */
function sortBy(sort) {
  const { column, direction } = sort;
  const heading = headings[column];
  /** @type {(a: string, b: string) => number} */
  const compare = heading.classList.contains("figure") ? (a, b) => figure(a) - figure(b) : collator.compare;
  rows.sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  sorts = [...sorts.filter((earlier) => earlier.column !== column), sort];
}

/**
 * Its words without its count, since a mark changes the count and may move the list.
 * @param {HTMLDetailsElement} list
 */
function listName(list) {
  const words = [...list.querySelectorAll("summary, pre")].map((part) => part.textContent);
  return words.join().replace(/^\d+/, "");
}

function saveView() {
  /** @type {View} */
  const view = {
    sorts,
    search: search.value,
    status: statusChoice.value,
    open: lists.map((list) => [listName(list), list.open]),
    top: scroller.scrollTop,
  };
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(view));
  } catch {
    // A browser may refuse storage to a file. The page then starts afresh each time.
  }
}

/** @returns {View | null} */
function savedView() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
  } catch {
    return null;
  }
}

/** @param {View} view */
function restore(view) {
  view.sorts.filter((sort) => sort.column < headings.length).forEach(sortBy);
  search.value = view.search;
  statusChoice.value = view.status;
  const open = new Map(view.open);
  lists.forEach((list) => (list.open = open.get(listName(list)) ?? list.open));
}

headings.forEach((heading, column) =>
  heading.addEventListener("click", () => {
    sortBy({ column, direction: heading.getAttribute("aria-sort") === "ascending" ? -1 : 1 });
    draw();
  }),
);
search.addEventListener("input", draw);
statusChoice.addEventListener("change", draw);
window.addEventListener("pagehide", saveView);

const lastView = savedView();
if (lastView) restore(lastView);
draw();
scroller.scrollTop = lastView?.top ?? 0;
