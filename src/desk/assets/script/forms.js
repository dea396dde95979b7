// What each of the small dialogues starts with, and what it sends.

import { cursor, pickedLine, putCursor } from "./cursor.js";
import { fill, onSubmit, open } from "./dialogs.js";
import { choose, options, optionsInForm } from "./options.js";
import { all, one } from "./page.js";
import { ask } from "./requests.js";
import { state } from "./view.js";

/** @typedef {{problem: string, id: string, points: number, text: string}} Item */

/** @type {Item | null} The one that is being changed, as the marker last saw it. */
let itemSeen = null;

/** @param {"score" | "adjust"} name */
export function openFilled(name) {
  open(name, (dialog) => fill(dialog, startOf(name)));
}

/** @param {string} name */
function startOf(name) {
  const values = state.forms?.[name];
  if (!values) throw new Error(state.at.student ? "Open one of the problems first." : "Open a student's work first.");
  return values;
}

export function openComment() {
  open("comment", (dialog) => {
    startOf("adjust");
    fill(dialog, { about: `On the marked line of ${document.querySelector("#files [aria-current]")?.textContent}` });
    one(".choice", HTMLElement, dialog).hidden = cursor.line === 0;
  });
}

/** @param {(() => Item) | null} find `null` for a new item. */
export function openItem(find) {
  open("item", (dialog) => {
    startOf("score");
    itemSeen = find?.() ?? null;
    one("[name=remove]", HTMLElement, dialog).hidden = !itemSeen;
    fill(
      dialog,
      itemSeen
        ? { points: String(itemSeen.points), text: itemSeen.text, about: "A change moves everyone who has this item." }
        : { about: "It is put on this work, and every marker can then use it." },
    );
  });
}

export function openGroup() {
  open("group", async (dialog) => {
    const form = one("form", HTMLFormElement, dialog);
    form.replaceChildren();
    form.innerHTML = (await ask({ kind: "show-group" })).part ?? "";
    all("button", HTMLElement, form)[0]?.focus();
  });
}

/** @param {HTMLElement} button */
export function itemOf(button) {
  return /** @type {Item} */ (JSON.parse(button.dataset.item ?? ""));
}

for (const kind of ["score", "adjust"]) {
  onSubmit(kind, ({ values }) => ask({ kind, ...Object.fromEntries(values) }));
}

onSubmit("comment", ({ values }) =>
  ask({ kind: "comment", text: values.get("text"), line: (values.has("on_line") && cursor.line) || null }),
);

onSubmit("item", async ({ values, button }) => {
  const was = itemSeen;
  try {
    await ask({ kind: button ? "remove-item" : "save-item", ...Object.fromEntries(values), was, line: pickedLine() });
  } finally {
    // After a clash the view has the other marker's version, which a second try may replace.
    itemSeen = all("[data-item]", HTMLElement).map(itemOf).find((item) => item.id === was?.id) ?? was;
  }
});

onSubmit("group", ({ values }) => ask({ kind: "spread", students: values.getAll("student") }));

onSubmit("line", ({ values }) => putCursor(Number(values.get("line")), true, "center"));

onSubmit("options", async () => {
  const before = options;
  choose(optionsInForm(options.seat));
  await ask({ kind: "show" }).catch((failure) => {
    choose(before);
    throw failure;
  });
});
