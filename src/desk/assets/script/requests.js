// Talks to the server, one thing at a time and in the order in which the keys were pressed.

import { options } from "./options.js";
import { one, say } from "./page.js";
import { show, state } from "./view.js";

/** @typedef {{kind: string} & Record<string, unknown>} Action */
/** @typedef {{view: string | null, part: string | null, message: string, clash: boolean}} Reply */
/** @typedef {{task: () => unknown, onFailure?: (why: string) => void}} Turn */

const SILENT = "The desk does not answer, so this may not be saved. Is `fairmark serve` still running?";
const TOO_LARGE = 413;

/** @type {Turn[]} */
const turns = [];

export const isBusy = () => turns.length > 0;

/**
 * @param {Action} action
 * @param {import("./view.js").Place} [at]
 */
export function post(action, at = state.at) {
  return fetch(`/api${location.search}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ marker: options, at, seen: state.seen, action }),
    keepalive: action.kind === "leave",
  });
}

/**
 * Shows the reply. It throws unless the action was carried out.
 * @param {Action} action
 * @param {import("./view.js").Place} [at]
 * @returns {Promise<Reply>}
 */
export async function ask(action, at) {
  say("");
  const response = await post(action, at).catch(() => Promise.reject(new Error(SILENT)));
  const text = await response.text().catch(() => Promise.reject(new Error(SILENT)));
  const refused = ["show", "show-group", "show-mend", "next", "step", "rerun"].includes(action.kind) ? "Not done" : "Not saved";
  if (response.status === TOO_LARGE) throw new Error(`${refused}: the text is too long.`);
  if (!response.ok) throw new Error(`${refused}: ${text.trim().replace(/[.]$/, "")}${text.endsWith("?") ? "" : "."}`);
  /** @type {Reply} */
  const reply = JSON.parse(text);
  if (reply.view !== null) show(reply.view);
  if (reply.clash) throw new Error(`${refused}. ${reply.message}`);
  say(reply.message);
  return reply;
}

/**
 * A failure calls off all that waits behind it, since those keys were meant for what would have followed.
 * @param {Turn["task"]} task
 * @param {Turn["onFailure"]} [onFailure] Hears also of being called off.
 */
export function inTurn(task, onFailure) {
  if (turns.push({ task, onFailure }) === 1) void takeTurns();
}

async function takeTurns() {
  const main = one("#view", HTMLElement);
  main.setAttribute("aria-busy", "true");
  for (let turn = turns[0]; turn; turn = turns[0]) {
    try {
      await turn.task();
      turns.shift();
    } catch (failure) {
      const why = failure instanceof Error ? failure.message : String(failure);
      say(why, true);
      turns.splice(0).forEach((calledOff) => calledOff.onFailure?.(why));
    }
  }
  main.setAttribute("aria-busy", "false");
}
