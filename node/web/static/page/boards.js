// The boards and groups that the node has, and how the numbers of a board are written.

export const defaultBoard = "gdp";

/** @type {Board[]} */
export let boards = [{ id: defaultBoard, title: "GDP", unit: "current US dollars", countries: 0, sums: true }];

/** The groups of countries, once they are loaded. @type {Group[]} */
export const groups = [];

/** Tells of the new list with a "boards" event on the window. @param {Board[]} listed */
export function setBoards(listed) {
  boards = listed;
  dispatchEvent(new Event("boards"));
}

/** What a file calls the boards that it would start. @type {Map<unknown, string | undefined>} */
export const offeredTitles = new Map();

/** A board that has no figure yet may not be listed. @type {(id: unknown) => Board} */
export const boardOf = (id) =>
  boards.find((board) => board.id === (id || defaultBoard)) ?? { id: String(id), title: offeredTitles.get(id) ?? String(id), unit: "", countries: 0 };

/** GDP in current US dollars. @param {{title: string, unit: string}} board */
export const seriesOf = ({ title, unit }) => (unit && !title.includes(unit) ? `${title} in ${unit}` : title);

/** @param {Intl.NumberFormatOptions} options */
const numbers = (options) => new Intl.NumberFormat("en-US", options);
const decimals = (/** @type {number} */ digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
const whole = numbers(decimals(0));
const tenths = numbers(decimals(1));
const hundredths = numbers(decimals(2));
const oneDigit = numbers({ maximumSignificantDigits: 1 });
const fourDigits = numbers({ maximumSignificantDigits: 4 });
const inWords = numbers({ notation: "compact", compactDisplay: "long", ...decimals(2) });
const inLetters = numbers({ notation: "compact", maximumSignificantDigits: 4 });

const mostDecimals = 17;

/** To a tenth, unless that would make nothing of it. @param {number} size */
const writeSize = (size) => (size > 0 && size < 0.05 ? oneDigit : tenths).format(size);

export class Unit {
  /** @param {{unit: string}} board or a reply that names its unit */
  constructor({ unit }) {
    this.isDollars = /^(current|constant \d{4}) (US|international) ?(dollars|\$)$/.test(unit);
    this.isPercent = /^(annual )?(percent|%)/.test(unit);
  }

  /** @type {(format: Intl.NumberFormat, value: number) => string} */
  #write(format, value) {
    return `${value < 0 ? "−" : ""}${this.isDollars ? "$" : ""}${format.format(Math.abs(value))}${this.isPercent ? "%" : ""}`;
  }

  /** $27,360,935,000,000, so that a column's digits line up. @param {number} value */
  exact(value) {
    if (this.isPercent) return this.#write(hundredths, value);
    return this.#write(Math.abs(value) < 1000 ? fourDigits : whole, value);
  }

  /** $27.36 trillion. @param {number} value */
  short(value) {
    if (this.isPercent) return this.#write(tenths, value);
    return Math.abs(value) < 1e6 ? this.exact(value) : this.#write(inWords, value);
  }

  /**
   * The short form, with as many more decimals as it takes to tell it from another value.
   * @type {(value: number, other: number | null) => string}
   */
  shortBeside(value, other) {
    if (other === null || other === value || this.short(other) !== this.short(value)) return this.short(value);
    /** @type {Intl.NumberFormatOptions} */
    const notation = Math.abs(value) < 1e6 ? {} : { notation: "compact", compactDisplay: "long" };
    for (let digits = 3; ; digits++) {
      const format = numbers({ ...notation, ...decimals(digits) });
      if (digits === mostDecimals || format.format(value) !== format.format(other)) return this.#write(format, value);
    }
  }

  /** $25T, for an axis. @param {number} value */
  brief(value) {
    return this.#write(inLetters, value);
  }

  /** The size of a change, as 4.1%. Between two rates it is in points. @type {(from: number, to: number) => string} */
  distance(from, to) {
    const difference = Math.abs(to - from);
    if (this.isPercent) return `${writeSize(difference)} points`;
    return from > 0 ? `${writeSize((100 * difference) / from)}%` : this.short(difference);
  }

  /** +4.1%. @type {(from: number, to: number) => string} */
  change(from, to) {
    return `${to < from ? "−" : "+"}${this.distance(from, to)}`;
  }
}

/** @param {Parameters<typeof boardOf>[0]} id */
export const unitOf = (id) => new Unit(boardOf(id));
