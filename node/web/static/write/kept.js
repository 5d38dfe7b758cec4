// Keeps each write in the browser's database, with its id and its body, from before it is sent until it is settled.

/** @typedef {import("./sender.js").Attempt} Attempt */

/** It is undefined where the browser blocks storage. A write is then kept only by the page that sent it. @type {Promise<IDBDatabase | undefined>} */
const database = new Promise((resolve) => {
  const opening = indexedDB.open("gdprank");
  opening.onupgradeneeded = () => opening.result.createObjectStore("unanswered", { keyPath: "id" });
  opening.onsuccess = opening.onerror = () => resolve(opening.result);
}).catch(() => undefined);

/** @type {<T>(act: (store: IDBObjectStore) => IDBRequest<T>) => Promise<T | undefined>} */
async function transact(act) {
  const transaction = (await database)?.transaction("unanswered", "readwrite");
  if (!transaction) return undefined;
  const request = act(transaction.objectStore("unanswered"));
  await new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
  return request.result;
}

/** @param {Attempt} attempt */
export const keep = (attempt) => transact((store) => store.put(attempt));

/** @param {string} id */
export const forget = (id) => transact((store) => store.delete(id));

/** @type {() => Promise<Attempt[] | undefined>} */
export const keptAttempts = () => transact((store) => store.getAll());
