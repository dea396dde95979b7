// The editor in which a marker mends a copy. It stays open, and keeps its text, until that is adopted.

import { cursor } from "./cursor.js";
import { dialogOf, showProblem } from "./dialogs.js";
import { all, one } from "./page.js";
import { ask, inTurn } from "./requests.js";
import { state } from "./view.js";

const dialog = dialogOf("mend");
const form = one("form", HTMLFormElement, dialog);
const editors = () => all("textarea[data-file]", HTMLTextAreaElement, form);

/** @type {string | null | undefined} Whose files are in the editor. */
let student = null;

export function openMend() {
  form.inert = true;
  dialog.showModal();
  inTurn(
    async () => {
      if (student !== state.at.student || editors().every((editor) => editor.value === editor.defaultValue)) {
        form.replaceChildren();
        form.innerHTML = (await ask({ kind: "show-mend" })).part ?? "";
        student = state.at.student;
      }
      form.inert = false;
      startAtCursor();
    },
    () => dialog.close(),
  );
}

function startAtCursor() {
  const [editor] = editors();
  if (!editor) return;
  const line = editor.dataset.file === String(state.at.file) ? cursor.line : 0;
  const end = editor.value.split("\n").slice(0, line).join("\n").length;
  editor.setSelectionRange(end, end);
  editor.focus();
  editor.scrollTop = line * parseFloat(getComputedStyle(editor).lineHeight) - editor.clientHeight / 2;
}

/** @param {string} button */
async function send(button) {
  const edited = editors().filter((editor) => editor.value !== editor.defaultValue);
  const texts = Object.fromEntries(edited.map((editor) => [editor.dataset.file, editor.value]));
  const entry = { ...Object.fromEntries(new FormData(form)), texts };
  showProblem(dialog, "");
  if (button === "run") {
    const trial = one("#trial", HTMLElement);
    trial.textContent = "Running the copy\u2026";
    const reply = await ask({ kind: "rerun", ...entry }).finally(() => trial.replaceChildren());
    trial.innerHTML = reply.part ?? "";
    return;
  }
  await ask(button === "adopt" ? { kind: "adopt", ...entry } : { kind: "remove-mend" });
  student = null;
  dialog.close();
}

/** @param {string} button */
function sendInTurn(button) {
  inTurn(
    () => send(button),
    (why) => showProblem(dialog, why),
  );
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  sendInTurn(event.submitter?.getAttribute("name") ?? "run");
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    sendInTurn("run");
  }
});
