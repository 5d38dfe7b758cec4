// Texts that outlive a page, for as long as its tab is open.

/** The session's storage. Where the browser blocks that, the texts last until the page is left. @type {Record<string, string | undefined>} */
export let tabStorage = {};

try {
  sessionStorage.key(0);
  tabStorage = sessionStorage;
} catch {
  addEventListener("pagehide", () => (tabStorage = {}));
}
