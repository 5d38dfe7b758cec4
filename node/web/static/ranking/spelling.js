// The node takes a group or a publisher in several spellings. These find the name that it gives each itself.

/** Its letters and digits, which are what the node goes by. @param {string} name */
const keyOf = (name) => name.toLowerCase().replace(/\bthe\b|[^\p{L}\p{N}]/gu, "");

/** @type {(asked: string, groups: Group[]) => string} */
export const groupName = (asked, groups) => groups.find(({ name }) => keyOf(name) === keyOf(asked))?.name ?? asked;

/**
 * An exact source stays as it is.
 * @param {string} asked
 * @param {string[]} publishers those of the board
 * @param {SourceCount[]} counted the sources of the ranking that the node gave for it
 */
export function sourceName(asked, publishers, counted) {
  const named = publishers.find((publisher) => publisher.toLowerCase() === asked.toLowerCase());
  if (named) return named;
  if (counted.some(({ source }) => source === asked)) return asked;
  return counted[0]?.publisher ?? asked; // it was another name of the publisher, such as wb
}
