// Finding things on the page, and the one line where the desk speaks.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export function all(selector, kind, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((found) => (found instanceof kind ? [found] : []));
}

/**
 * For what the page always has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function one(selector, kind, within = document) {
  const [found] = all(selector, kind, within);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} message
 * @param {boolean} [isFailure]
 */
export function say(message, isFailure = false) {
  const status = one("#status", HTMLElement);
  status.textContent = message;
  status.classList.toggle("bad", isFailure);
}
