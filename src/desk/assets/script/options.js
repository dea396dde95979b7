// Who is marking in this tab, and which part of the class.

import { one } from "./page.js";

/** @typedef {{name: string, seat: string, section: string, share: string, hides_names: boolean}} Options */

// A desk that is started again has another token, and its own flags then count.
const KEY = `fairmark${location.search}`;
const form = one("#options form", HTMLFormElement);

/** @param {string} name */
const input = (name) => one(`[name=${name}]`, HTMLInputElement, form);

/** @type {Options} */
export let options = JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? optionsInForm(crypto.randomUUID());

/**
 * @param {string} seat
 * @returns {Options}
 */
export function optionsInForm(seat) {
  const [name, section, share] = [input("name").value, input("section").value, input("share").value];
  return { name, seat, section, share, hides_names: input("hides_names").checked };
}

/** @param {Options} chosen */
export function choose(chosen) {
  options = chosen;
  sessionStorage.setItem(KEY, JSON.stringify(options));
  input("name").defaultValue = options.name;
  input("section").defaultValue = options.section;
  input("share").defaultValue = options.share;
  input("hides_names").defaultChecked = options.hides_names;
  const part = [options.section, options.share].filter(Boolean).join(", ");
  one("#marker", HTMLElement).textContent = part ? `${options.name} (${part})` : options.name;
}
