// The ranking's card: its title, its table, its source line and its switches.

import { tabStorage } from "../connection/storage.js";
import { authorization } from "../connection/token.js";
import { arrowList } from "../page/arrows.js";
import { boards } from "../page/boards.js";
import { byId, el, fill, focus, press, table } from "../page/dom.js";
import { changeView, filterKeys, isChosen, linkTo, view, watchView } from "../page/view.js";
import { knownOn, percent, yearOf } from "../page/words.js";
import { showBars } from "./bars.js";
import { changeOf, earlierRank, remarkOn } from "./chart.js";

/** @typedef {import("./chart.js").Chart} Chart */

fill("first-address", new URL("v1/ingestions", location.href).href);

const redraw = arrowList("table", "a");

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
  byId("past").hidden = !knownAt;
  fill("known-at", knownAt && knownOn(knownAt));
  fill("no-moves", chart.notice);
  fill("title", chart.title);
  fill("subtitle", chart.subtitle);
  fill("sources", chart.sources);
  fill("legend", ...Object.entries(chart.legend).map(([kind, meaning]) => meaning && el(`span.key.${kind}`, meaning)));
  fill("note", chart.note && el("b", "Note: "), chart.note);
  const lastKnown = chart.asked.latest && !chart.ranking.year;
  byId("old-figures").hidden = !lastKnown && !chart.ranking.stale;
  fill("old-figures", lastKnown ? "Leave out old figures" : "Rank each country by its last known figure");
  showBars(chart);
  showTable();
}

/** Only a node with no figure on any board gets the welcome. Any other empty view keeps its menus, to lead out of it. */
function chooseCard() {
  if (!shown) return;
  const { ranking, asked } = shown;
  const narrowed = ranking.year || filterKeys.some((key) => asked[key]);
  const elsewhere = boards.some(({ id, countries }) => id !== ranking.board && countries > 0);
  showCard(ranking.countries > 0 || narrowed || elsewhere ? "ranking" : "empty");
  byId("first-token").hidden = !authorization();
}

/** Takes the chart's place when the address asks for what the node does not have. @param {string} why */
export function showRefusedView(why) {
  shown = undefined;
  fill("refused-why", why);
  showCard("refused");
}

/** Behind the chart the table is there for screen readers, and has no links for the focus to get lost in. */
function showTable() {
  if (!shown) return;
  const { ranking: { title, since, total }, unit } = shown;
  const drawn = table(shown.title, shown.marks, ({ row, move }) => {
    const { rank, country, name, value, share, previous, source } = row;
    const change = changeOf(row, unit);
    return [
      ["Rank", String(rank), "number slim"],
      ["Country", el("span", view.table ? linkTo("country", country, name) : name, el("small", remarkOn(row)))],
      [title, unit.exact(value), "amount"],
      ["Year", yearOf(row)],
      total ? ["Share of the countries ranked", percent(share), "amount roomy"] : null,
      since ? [`Rank in ${since}`, previous ? earlierRank(previous) : "none", "amount"] : null,
      since ? ["Move", move, "number"] : null,
      since ? ["Change", change && previous?.spliced ? `${change}†` : change, "number"] : null,
      ["Source", source, "text roomy"],
    ];
  });
  redraw(() => fill("table", drawn));
}

/** Gives the focus to the chart or the table, whichever is in view. */
export const focusRanking = () => focus(byId(view.table ? "table" : "bars").querySelector("[tabindex='0']"));

// After a reload the browser scrolls to where it was before the chart is drawn, so a blank of the chart's height holds its place.
document.body.style.setProperty("--held", tabStorage["gdprank-height"] ?? "");
addEventListener("pagehide", () => shown && (tabStorage["gdprank-height"] = `${byId("ranking").offsetHeight}px`));

addEventListener("boards", chooseCard);

/** What each button above the chart chooses. @type {Record<string, Partial<typeof view>>} */
const switches = {
  "show-chart": { table: false },
  "show-table": { table: true },
  "show-top": { all: false, reverse: false },
  "show-bottom": { all: false, reverse: true },
  "show-all": { all: true, reverse: false },
};
for (const [id, change] of Object.entries(switches)) byId(id).onclick = () => changeView(change);
watchView(["all", "reverse", "table"], () => {
  for (const [id, change] of Object.entries(switches)) press(id, isChosen(change));
  byId("bars").hidden = view.table;
  byId("table").className = view.table ? "" : "unseen";
  showTable();
});

byId("old-figures").onclick = () => changeView({ latest: !view.latest });
byId("show-present").onclick = () => {
  changeView({ knownAt: null });
  focusRanking();
};
