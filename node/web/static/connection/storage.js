// Texts that outlive a page, for as long as its tab is open.

/**
 * One text in the session's storage. It is read afresh each time, since another page may have changed it.
 * Where the browser blocks storage, it lasts until the page is left.
 * @param {string} key
 */
export function keptText(key) {
  let inMemory = "";
  addEventListener("pagehide", () => (inMemory = ""));
  return {
    get() {
      try {
        return sessionStorage.getItem(key) ?? inMemory;
      } catch {
        return inMemory;
      }
    },
    /** @param {string} text "" removes it */
    set(text) {
      inMemory = "";
      try {
        if (text) sessionStorage.setItem(key, text);
        else sessionStorage.removeItem(key);
      } catch {
        inMemory = text;
      }
    },
  };
}
