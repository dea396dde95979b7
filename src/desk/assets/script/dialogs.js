// Opens a dialogue at once, so that no typed letter is taken for a command, and never loses what was typed.

import { all, one } from "./page.js";
import { inTurn } from "./requests.js";

/** @typedef {{values: FormData, button: string}} Entry */

/** @param {string} name */
export const dialogOf = (name) => one(`dialog#${name}`, HTMLDialogElement);

/** @param {HTMLDialogElement} dialog */
function fieldsOf(dialog) {
  return [...all("input", HTMLInputElement, dialog), ...all("textarea", HTMLTextAreaElement, dialog)];
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {string} why Empty for none.
 */
export function showProblem(dialog, why) {
  for (const problem of all(".problem", HTMLElement, dialog)) {
    problem.textContent = why;
    problem.hidden = !why;
  }
}

/**
 * Gives a value to each field that the marker has not yet typed in.
 * @param {HTMLDialogElement} dialog
 * @param {Record<string, string | null>} values Its `about` is a line of text.
 */
export function fill(dialog, values) {
  all(".about", HTMLElement, dialog).forEach((about) => (about.textContent = values.about ?? ""));
  for (const field of fieldsOf(dialog).filter((field) => field.name in values && !field.value)) {
    field.value = values[field.name] ?? "";
    if (field === document.activeElement) field.select();
  }
}

/**
 * @param {string} name
 * @param {(dialog: HTMLDialogElement) => unknown} prepare Runs once earlier keys have had their effect.
 */
export function open(name, prepare) {
  const dialog = dialogOf(name);
  one("form", HTMLFormElement, dialog).reset();
  showProblem(dialog, "");
  dialog.showModal();
  inTurn(
    () => prepare(dialog),
    (why) => (fieldsOf(dialog).some((field) => field.value !== field.defaultValue) ? showProblem(dialog, why) : dialog.close()),
  );
}

/**
 * The dialogue closes while its entry is saved, and comes back with it if that fails.
 * @param {string} name
 * @param {(entry: Entry) => unknown} save
 */
export function onSubmit(name, save) {
  const dialog = dialogOf(name);
  const form = one("form", HTMLFormElement, dialog);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const entry = { values: new FormData(form), button: event.submitter?.getAttribute("name") ?? "" };
    const typed = fieldsOf(dialog).map((field) => ({ field, value: field.value }));
    dialog.close();
    inTurn(
      () => save(entry),
      (why) => {
        typed.forEach(({ field, value }) => (field.value = value));
        showProblem(dialog, why);
        if (!dialog.open) dialog.showModal();
      },
    );
  });
}
