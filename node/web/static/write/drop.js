// Takes files from the button and from a drop anywhere on the page.

import { byId, fill } from "../page/dom.js";

/** @param {(files: File[]) => void} onFiles */
export function watchFiles(onFiles) {
  const picker = byId("file", HTMLInputElement);
  byId("choose").onclick = () => picker.click();
  picker.onchange = () => {
    onFiles([...(picker.files ?? [])]);
    picker.value = ""; // or choosing the same file again would be no change
  };

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    fill("token-refused", "Give the token first, and then drop the file.");
    const welcome = !document.querySelector("dialog[aria-busy], #unlock[open], body.mirror");
    document.body.classList.toggle("dropping", welcome && event.type === "dragover");
    if (welcome && event.type === "drop") onFiles([...event.dataTransfer.files]);
  }
  document.ondragover = document.ondragleave = document.ondrop = onDrag;
}
