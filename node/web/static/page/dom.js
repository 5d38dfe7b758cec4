// Builds and finds elements. Strings become text nodes, so users' text stays text.

/** @typedef {false | null | undefined | 0} Nothing what a condition that does not hold gives, as in cond && child */
/** @typedef {Node | string | Nothing} Child */
/** @typedef {Element | string} Place an element, or its id in index.html */
/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {"" | "good" | "warn" | "bad" | "busy"} Tone */

/** @type {<T extends Element>(element: T, attributes: Attributes) => T} */
export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {<T extends Element>(element: T, children: Child[]) => T} */
function withChildren(element, children) {
  for (const child of children) if (child) element.append(child);
  return element;
}

/** Its tag may have classes, as in "p.warn". @type {(selector: string, ...children: Child[]) => HTMLElement} */
export function el(selector, ...children) {
  const [tag = "", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  return withChildren(element, children);
}

/** @type {(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  withChildren(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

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

/** Moves the focus, if there is such an element, and leaves the page where it is. @param {Place | Nothing} place */
export function focus(place) {
  if (place) /** @type {HTMLElement} */ (elementAt(place)).focus({ preventScroll: true });
}

/**
 * Replaces an element's children unless they are the same, so that a reload disturbs no selection or click.
 * The focus stays with the element of the same data-key.
 * @param {Place} place
 * @param {...Child} children
 */
export function fill(place, ...children) {
  const parent = elementAt(place);
  const next = withChildren(/** @type {Element} */ (parent.cloneNode()), children);
  if (next.isEqualNode(parent)) return;
  const key = parent.querySelector(":focus")?.getAttribute("data-key");
  parent.replaceChildren(...next.childNodes);
  if (key) focus(parent.querySelector(`[data-key="${CSS.escape(key)}"]`));
}

/** @typedef {[heading: string, content: Child, classes?: string] | Nothing} Cell */

/**
 * A table with a row for each item, or nothing if there are none. The first row's cells give the headings.
 * @template T
 * @param {string} caption for screen readers
 * @param {T[]} items
 * @param {(item: T, place: number) => Cell[]} cellsOf
 */
export function table(caption, items, cellsOf) {
  const rows = items.map((item, place) => cellsOf(item, place).filter((cell) => !!cell));
  const headings = rows[0]?.map(([heading, , classes = ""]) => withAttributes(el(`th.${classes}`, heading), { scope: "col" }));
  const body = rows.map((cells) => el("tr", ...cells.map(([, content, classes = ""]) => el(`td.${classes}`, content))));
  return headings && el("table", el("caption.unseen", caption), el("thead", el("tr", ...headings)), el("tbody", ...body));
}

/** @type {(label: string, classes: string, onclick: () => void, attributes?: Attributes) => HTMLElement} */
export function button(label, classes, onclick, attributes) {
  const made = withAttributes(el("button", label), { type: "button", class: classes, "data-key": label, ...attributes });
  made.onclick = onclick;
  return made;
}

/**
 * Gives a menu its choices. A chosen value that is not among them is added, so that the menu never shows another.
 * @param {string} id
 * @param {(string | [label: string, value: string])[]} choices a text alone is its own value
 * @param {string | number | null} chosen
 */
export function fillMenu(id, choices, chosen) {
  const menu = byId(id, HTMLSelectElement);
  const wanted = String(chosen ?? "");
  const options = choices.map((choice) => (typeof choice === "string" ? new Option(choice, choice) : new Option(...choice)));
  fill(menu, ...options, !options.some(({ value }) => value === wanted) && new Option(wanted, wanted));
  menu.value = wanted;
}

/** The fields that have a value, without the spaces around it. @type {(form: HTMLFormElement) => Record<string, string>} */
export function valuesOf(form) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** @type {(id: string, pressed: boolean) => void} */
export const press = (id, pressed) => byId(id).setAttribute("aria-pressed", String(pressed));

/** @type {(place: Place, tone: Tone, text: string) => void} */
export function say(place, tone, text) {
  elementAt(place).className = tone;
  fill(place, text);
}

/** @type {(file: Blob, name: string) => void} */
export function download(file, name) {
  const href = URL.createObjectURL(file);
  withAttributes(el("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
