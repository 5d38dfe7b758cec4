// Puts the node's messages into the page's words. The node speaks of query options, where the page has fields.

import { boardOf } from "../page/boards.js";
import { sentence } from "../page/words.js";

/** The figures that a refusal lists in its prose, which the page shows as a table. */
const sideBySide = /[:;] [^:;]*, against [^;]*?\(ingestion [^)]*\)/g;
const option = /\b(as_of|board|column|force|skip_invalid|source|unit|year)=/;
const asides = / \([^()]*\)/g;
const clauseBreak = /(?<=[:;.]) /;
const boardAdvice = /\bpass (one of )?board=[\w.-]*\w(,? (or )?board=[\w.-]*\w)*/g;
const passing = /(?<!\bor )\bpass /i;

/** @type {[RegExp, string][]} */
const phrases = [
  [/pass column=/g, "choose the column "],
  [/: name one .*/g, ""],
  [/, and year=YYYY would give it one/g, ""],
  [/among the countries of the group or the list that is asked for/g, "in the chosen group"],
  [/\bpass one as year=YYYY/g, "give such rows a year under More options"],
  [/\bunit=ones\b/g, "“single units”"],
  [/\bunit=(\w+?)s?\b/g, "the numbers in $1s"],
  [/\byear=(\d+)/g, "the year $1"],
  [/\bas_of=[\w-]+/g, "a date of publication"],
  [/\bas_of\b/g, "the date of publication"],
  [/(?<=wrong ones, )retract \S*[^\s.]/g, "undo them"],
  [/\bfigures of "[^"]*", which was retracted/g, "figures of a table that was undone"],
];

/** A message without its instructions to pass an option. @param {string} message */
export function reword(message) {
  let text = message.replace(boardAdvice, "choose its board").replace(sideBySide, "").replace(asides, (aside) => (option.test(aside) ? "" : aside));
  /** @type {string[]} */
  const kept = [];
  for (const clause of text.split(clauseBreak)) {
    const instructs = passing.test(clause) && option.test(clause);
    if (!instructs) kept.push(clause);
    else if (kept.length > 0) kept.push(`${kept.pop()?.slice(0, -1)}${clause.endsWith(";") ? ";" : "."}`);
  }
  text = kept.join(" ");
  for (const [phrase, words] of phrases) text = text.replace(phrase, words);
  return sentence(text.replace(/\bthe board ([\w.-]*\w)/g, (_, id) => `the board “${boardOf(id).title}”`));
}

/**
 * The refusal of a typed figure. Its form has no field for the unit, which goes after the number instead.
 * @param {Problem} problem
 * @param {string} typed the value as it was typed
 */
export function rewordForFigure({ detail, errors }, typed) {
  const message = errors?.[0]?.message ?? detail; // the detail of a bad row speaks of lines
  return reword(message.replace(/With unit=(\w+), all is in line/, (_, unit) => `Written as “${typed} ${unit}”, it is in line`));
}
