// Sorts and searches the table of students. The page is complete without it.
"use strict";

const table = document.getElementById("scores");
const search = document.getElementById("search");
const statusChoice = document.getElementById("status");
const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator("en", { numeric: true });

// Typing "zoe" finds "Zoë".
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const rows = [...table.tBodies[0].rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent);
  return { element, cells, words: plain(`${cells[0]} ${element.dataset.email}`) };
});

function draw() {
  const words = plain(search.value).split(/\s+/);
  const status = statusChoice.value;
  const shown = rows.filter(
    (row) => (!status || row.cells[1] === status) && words.every((word) => row.words.includes(word)),
  );
  // Emptied first, since moving rows out of a live table one by one is slow in a large class.
  table.tBodies[0].replaceChildren();
  table.tBodies[0].append(...shown.map((row) => row.element));
  document.getElementById("shown").value = `${shown.length} of ${rows.length}`;
}

function sortBy(heading, column) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  // No mark sorts below a zero.
  const number = (text) => (Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text));
  const numeric = heading.classList.contains("figure");
  const compare = numeric ? (a, b) => number(a) - number(b) : collator.compare;
  rows.sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  draw();
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(heading, column)));
search.addEventListener("input", draw);
statusChoice.addEventListener("change", draw);
// Going back to the page restores what was typed, and fires no event of its own.
window.addEventListener("pageshow", draw);
