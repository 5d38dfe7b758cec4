// The year slider and its play button.

import { read } from "../connection/api.js";
import { byId, fill, press } from "../page/dom.js";
import { changeView, endGlide, filterQuery, glideView, view, watchView } from "../page/view.js";
import { newestYear } from "./chart.js";

const stepTime = 600;
const slider = byId("year", HTMLInputElement);
const button = byId("play", HTMLButtonElement);

/** The years that have a figure. The slider's value is an index into them. @type {number[]} */
export let years = [];
/** Where the slider rests while no year is chosen. */
let restingYear = 0;
/** The year of the ranking that is drawn, which lags behind the slider while the node is slow. @type {number | null} */
let drawnYear = null;
let playing = false;
let nextStep = 0;
/** A key that is held down moves the slider many times, and is one step of the history. */
let keyHeld = false;

export async function loadYears() {
  ({ years } = await read("years", filterQuery(view)));
  draw();
}

function draw() {
  const year = view.year ?? (restingYear || Infinity);
  byId("timeline").hidden = years.length < 2 && !view.year;
  slider.max = String(years.length - 1);
  slider.value = String(years.findLastIndex((known) => known <= year));
  slider.ariaValueText = String(view.year ?? "latest");
  slider.disabled = button.disabled = years.length < 2;
  fill("chosen-year", drawnYear?.toString());
  fill("first-year", years[0]?.toString());
  fill("last-year", years.at(-1)?.toString());
  press("latest", !view.year);
}

/** @param {boolean} on */
function setPlaying(on) {
  if (playing !== on) endGlide();
  playing = on;
  clearTimeout(nextStep);
  nextStep = 0;
  button.classList.toggle("playing", on);
  fill(button, on ? "Pause" : "Play");
}

/**
 * Changes what is above the timeline. While that is in use it stays under the finger: what is above does not shrink, and
 * the page scrolls by as much as it grows.
 * @param {() => void} change
 */
export function holdingTimeline(change) {
  const inUse = playing || byId("timeline").matches(":focus-within");
  const { top } = button.getBoundingClientRect();
  byId("stage").style.minHeight = inUse ? `${byId("stage").getBoundingClientRect().height}px` : "";
  change();
  if (inUse) scrollBy(0, button.getBoundingClientRect().top - top);
}

const yearAfter = () => years.find((year) => year > (view.year ?? Infinity));

/**
 * Takes note of a ranking that was drawn. Play goes on only from here, so that a slow link skips no year.
 * @param {Ranking} ranking
 */
export function advanceTimeline(ranking) {
  drawnYear = ranking.year;
  if (!ranking.year) restingYear = ranking.reference_year ?? newestYear(ranking.ranking);
  draw();
  if (!playing || nextStep) return;
  const year = yearAfter();
  if (!year) return setPlaying(false);
  nextStep = setTimeout(() => {
    nextStep = 0;
    glideView({ year });
  }, stepTime);
}

function followSlider() {
  setPlaying(false);
  glideView({ year: years[slider.valueAsNumber] ?? null });
}

button.onclick = () => {
  setPlaying(!playing);
  if (playing) glideView({ year: yearAfter() ?? years[0] ?? null });
};
byId("latest").onclick = () => {
  setPlaying(false);
  changeView({ year: null, latest: false });
};

// Under Latest the slider rests on a year that is not chosen. A click on it, or the first key, chooses that year.
slider.onclick = () => {
  followSlider();
  endGlide();
};
slider.addEventListener("keydown", (event) => {
  keyHeld = true;
  if (view.year || event.altKey || event.metaKey) return;
  if (event.key === "End") slider.value = slider.max;
  if (!/^(Arrow\w+|End|Enter| )$/.test(event.key)) return;
  event.preventDefault();
  followSlider();
});
slider.oninput = followSlider;
slider.onchange = () => keyHeld || endGlide();
slider.onkeyup = slider.onblur = () => {
  keyHeld = false;
  if (!playing) endGlide();
};

addEventListener("popstate", () => setPlaying(false));
watchView(["year"], draw);
watchView(["country", "diff"], () => setPlaying(false));
