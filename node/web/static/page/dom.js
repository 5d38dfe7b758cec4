// Builds and finds elements. Strings become text nodes, so users' text stays text.

/** @typedef {Node | string} Child */
/** @typedef {Element | string} Place an element, or its id in index.html */
/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {"" | "good" | "warn" | "bad" | "busy"} Tone */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/** @type {(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Finds an element of index.html.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page has no fitting #${id}`);
  return /** @type {T} */ (found);
}

/** @param {Place} place */
const elementAt = (place) => (typeof place === "string" ? byId(place) : place);

/**
 * Replaces an element's children unless they are the same, so that a reload disturbs no selection or click.
 * The focus stays with the element of the same data-key.
 * @param {Place} place
 * @param {...Child} children
 */
export function fill(place, ...children) {
  const parent = elementAt(place);
  const next = /** @type {Element} */ (parent.cloneNode());
  next.append(...children.filter(Boolean));
  if (next.isEqualNode(parent)) return;
  const key = parent.querySelector(":focus")?.getAttribute("data-key");
  parent.replaceChildren(...next.childNodes);
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @template T
 * @typedef {[heading: string, cell: (item: T) => Child, classes?: string]} Column
 */

/**
 * @template T
 * @param {string} caption for screen readers
 * @param {T[]} items
 * @param {Column<T>[]} columns
 */
export function table(caption, items, columns) {
  const headings = columns.map(([heading, , classes = ""]) => el("th", { scope: "col", class: classes }, heading));
  const rows = items.map((item) => el("tr", {}, ...columns.map(([, cell, classes = ""]) => el("td", { class: classes }, cell(item)))));
  return el("table", {}, el("caption", { class: "unseen" }, caption), el("thead", {}, el("tr", {}, ...headings)), el("tbody", {}, ...rows));
}

/** @type {(label: string, classes: string, action: () => void, attributes?: Attributes) => HTMLButtonElement} */
export function button(label, classes, action, attributes) {
  const made = el("button", { type: "button", class: classes, "data-key": label, ...attributes }, label);
  made.onclick = action;
  return made;
}

/**
 * Gives a menu its choices. A chosen value that is not among them is added, so that the menu never shows another.
 * @param {HTMLSelectElement} menu
 * @param {(string | [value: string, label: string])[]} choices a text alone is its own label
 * @param {string | number | null} chosen
 */
export function fillMenu(menu, choices, chosen) {
  const wanted = String(chosen ?? "");
  const options = choices.map((choice) => (typeof choice === "string" ? new Option(choice, choice) : new Option(choice[1], choice[0])));
  fill(menu, ...options, options.some(({ value }) => value === wanted) ? "" : new Option(wanted, wanted));
  menu.value = wanted;
}

/** The fields that have a value, without the spaces around it. @type {(form: HTMLFormElement) => Record<string, string>} */
export function valuesOf(form) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** @type {(control: Place, pressed: boolean) => void} */
export const press = (control, pressed) => elementAt(control).setAttribute("aria-pressed", String(pressed));

/** @type {(place: Place, tone: Tone, text: string) => void} */
export function say(place, tone, text) {
  elementAt(place).className = tone;
  fill(place, text);
}

/** @type {(file: Blob, name: string) => void} */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
