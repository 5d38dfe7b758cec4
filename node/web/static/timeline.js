// The year slider and its play button.

import { read } from "./api.js";
import { byId, fill, press } from "./dom.js";
import { newestYear } from "./ranking.js";
import { changeView, view, watchView } from "./view.js";

const stepTime = 600;
const slider = byId("year", HTMLInputElement);
const button = byId("play", HTMLButtonElement);

/** The years that have a figure. The slider's value is an index into them. @type {number[]} */
let years = [];
/** Where the slider rests while no year is chosen. */
let restingYear = 0;
let playing = false;
let nextStep = 0;

export async function loadYears() {
  ({ years } = await read("years"));
  draw();
}

function draw() {
  const year = view.year ?? (restingYear || Infinity);
  byId("timeline").hidden = years.length < 2 && view.year === null;
  slider.max = String(years.length - 1);
  slider.value = String(years.findLastIndex((known) => known <= year));
  slider.setAttribute("aria-valuetext", String(view.year ?? "latest"));
  slider.disabled = button.disabled = years.length < 2;
  fill(byId("chosen-year"), String(view.year ?? ""));
  fill(byId("first-year"), String(years[0] ?? ""));
  fill(byId("last-year"), String(years.at(-1) ?? ""));
  press(byId("latest"), view.year === null);
}

/** @param {boolean} on */
function setPlaying(on) {
  playing = on;
  clearTimeout(nextStep);
  nextStep = 0;
  button.classList.toggle("playing", on);
  fill(button, on ? "Pause" : "Play");
}

const yearAfter = () => years.find((year) => year > (view.year ?? Infinity));

/**
 * Takes note of a ranking that was drawn. Play goes on only from here, so that a slow link skips no year.
 * @param {Ranking} ranking
 */
export function advanceTimeline(ranking) {
  if (ranking.year === null) restingYear = newestYear(ranking.ranking);
  draw();
  if (!playing || nextStep) return;
  const year = yearAfter();
  if (year === undefined) return setPlaying(false);
  nextStep = setTimeout(() => {
    nextStep = 0;
    changeView({ year });
  }, stepTime);
}

/** @param {number | null} year */
function choose(year) {
  setPlaying(false);
  changeView({ year });
}

button.onclick = () => {
  setPlaying(!playing);
  if (playing) changeView({ year: yearAfter() ?? years[0] ?? null });
};
slider.oninput = () => choose(years[slider.valueAsNumber] ?? null);
byId("latest").onclick = () => choose(null);
watchView(["year"], draw);
watchView(["country"], () => setPlaying(false));
