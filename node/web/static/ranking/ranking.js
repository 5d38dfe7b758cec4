// The ranking's card: its title, its table, its source line and its switches.

import { authorization } from "../connection/token.js";
import { filterQuery } from "../page/address.js";
import { ArrowList } from "../page/arrows.js";
import { boardChanges, boards } from "../page/boards.js";
import { byId, el, fill, press, table } from "../page/dom.js";
import { changeView, countryLink, view, watchView } from "../page/view.js";
import { knownOn, yearOf } from "../page/words.js";
import { showBars } from "./bars.js";
import { earlierRank } from "./moves.js";

/** @typedef {import("./chart.js").Chart} Chart */

const links = new ArrowList(byId("table"), "a");

/** @type {Chart | undefined} */
let shown;

/** @param {"ranking" | "empty" | "refused"} id */
function showCard(id) {
  for (const card of ["ranking", "empty", "refused"]) byId(card).hidden = card !== id;
}

/** @param {Chart} chart */
export function showRanking(chart) {
  shown = chart;
  chooseCard();
  const { knownAt } = chart.asked;
  byId("past").hidden = knownAt === null;
  fill(byId("known-at"), knownAt ? knownOn(knownAt) : "");
  fill(byId("no-moves"), chart.notice);
  fill(byId("title"), chart.title);
  fill(byId("subtitle"), chart.subtitle);
  fill(byId("sources"), chart.sources);
  fill(byId("legend"), ...chart.keys.map(([kind, meaning]) => el("span", { class: `key ${kind}` }, meaning)));
  fill(byId("note"), chart.note && el("b", {}, "Note: "), chart.note);
  const lastKnown = chart.asked.latest && chart.ranking.year === null;
  byId("old-figures").hidden = !lastKnown && !chart.ranking.stale;
  fill(byId("old-figures"), lastKnown ? "Leave out old figures" : "Rank each country by its last known figure");
  showBars(chart);
  showTable();
}

/** Only a node with no figure on any board gets the welcome. Any other empty view keeps its menus, to lead out of it. */
function chooseCard() {
  if (!shown) return;
  const { ranking, asked } = shown;
  const narrowed = ranking.year !== null || Object.values(filterQuery(asked)).some(Boolean);
  const elsewhere = boards.some(({ id, countries }) => id !== ranking.board && countries > 0);
  showCard(ranking.countries > 0 || narrowed || elsewhere ? "ranking" : "empty");

  const token = authorization() && `  -H "Authorization: Bearer $GDPRANK_TOKEN" \\\n`;
  const figure = `{"country": "Germany", "year": 2023, "gdp": "4.46 trillion"}`;
  fill(byId("first-figure"), `curl ${new URL("v1/ingestions", location.href)} \\\n${token}  -d '${figure}'`);
}

/** Takes the chart's place when the address asks for what the node does not have. @param {string} why */
export function showRefusedView(why) {
  shown = undefined;
  fill(byId("refused-why"), why);
  showCard("refused");
}

/** @type {(chart: Chart) => import("../page/dom.js").Column<import("./chart.js").Mark>[]} */
function columnsOf({ ranking: { title, since }, unit }) {
  /** @type {ReturnType<typeof columnsOf>} */
  const columns = [
    ["Rank", ({ row }) => String(row.rank), "number slim"],
    ["Country", ({ row }) => (view.table ? countryLink(row.country, row.name) : row.name)],
    [title, ({ row }) => unit.exact(row.value), "amount"],
    ["Year", ({ row }) => yearOf(row)],
  ];
  if (since) {
    columns.push(
      [`Rank in ${since}`, ({ row: { previous } }) => (previous ? earlierRank(previous) : "none"), "amount"],
      ["Move", ({ move }) => move, "number"],
      ["Change", ({ row: { previous, value } }) => (previous ? unit.change(previous.value, value) + (previous.spliced ? "†" : "") : ""), "number"],
    );
  }
  return [...columns, ["Source", ({ row }) => row.source ?? "", "text roomy"]];
}

/** Behind the chart the table is there for screen readers, and has no links for the focus to get lost in. */
function showTable() {
  if (!shown) return;
  const drawn = table(shown.title, shown.marks, columnsOf(shown));
  links.redraw(() => fill(byId("table"), drawn));
}

/** Gives the focus to the chart or the table, whichever is in view. */
export function focusRanking() {
  const stop = byId(view.table ? "table" : "bars").querySelector("[tabindex='0']");
  if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
}

boardChanges.addEventListener("change", chooseCard);
watchView(["all", "table"], () => {
  press(byId("show-top"), !view.all);
  press(byId("show-all"), view.all);
  press(byId("show-chart"), !view.table);
  press(byId("show-table"), view.table);
  byId("bars").hidden = view.table;
  byId("table").className = view.table ? "scrolling" : "unseen";
  showTable();
});

byId("show-top").onclick = () => changeView({ all: false });
byId("show-all").onclick = () => changeView({ all: true });
byId("show-chart").onclick = () => changeView({ table: false });
byId("show-table").onclick = () => changeView({ table: true });
byId("old-figures").onclick = () => changeView({ latest: !view.latest });
byId("show-present").onclick = () => {
  changeView({ knownAt: null });
  focusRanking();
};
