// Connects the parts of the page to the node.

import { explain, mayPass, Refusal } from "./connection/api.js";
import { showCluster } from "./connection/cluster.js";
import { awaitRanking, gotRanking, showLoss, showStatus } from "./connection/connection.js";
import { followRanking, followStatus } from "./connection/live.js";
import { countryPanel } from "./country/country.js";
import { diffPanel } from "./ingestions/diff.js";
import { loadIngestions } from "./ingestions/ingestions.js";
import { addressOf, filterKeys, rankingKeys, rankingQuery } from "./page/address.js";
import { defaultBoard } from "./page/boards.js";
import { correctView, view, watchView } from "./page/view.js";
import { chartOf } from "./ranking/chart.js";
import { fitChoices, loadBoards, loadSources } from "./ranking/choices.js";
import { showRanking, showRefusedView } from "./ranking/ranking.js";
import "./ranking/share.js";
import { advanceTimeline, holdingTimeline, loadYears } from "./ranking/timeline.js";
import "./write/figure.js";
import { refreshNotices } from "./write/notice.js";
import "./write/upload.js";

function follow() {
  const asked = view;
  if (!document.hidden) awaitRanking(asked);
  followRanking(
    rankingQuery(asked),
    (ranking) => {
      // The address may spell these in any way that the node takes, such as source=wb.
      const spelt = { board: asked.board && ranking.board, group: ranking.group ?? asked.group, source: ranking.source ?? asked.source };
      if (addressOf({ ...asked, ...spelt }) !== addressOf(asked)) return correctView(spelt);
      if (asked.sort && ranking.compared === 0) return correctView({ sort: null }); // there are no moves to sort by
      gotRanking(asked);
      holdingTimeline(() => {
        showRanking(chartOf(ranking, asked));
        fitChoices(ranking);
      });
      advanceTimeline(ranking);
    },
    (error) => {
      if (mayPass(error)) return showLoss(error instanceof Refusal ? explain(error) : "The connection to the node is lost.");
      gotRanking(asked);
      showRefusedView(explain(error));
    },
  );
}

/** Loads what the menus and the slider offer. Where the view is refused, its card says so. */
const loadChoices = () =>
  Promise.all([loadYears(), loadSources()]).catch((error) => {
    if (mayPass(error)) throw error;
  });

/** The boards come first, since the rest is written in their units. */
async function reload() {
  await loadBoards();
  await Promise.all([loadChoices(), loadIngestions(), countryPanel.load(), diffPanel.load(), refreshNotices()]);
}

watchView(rankingKeys, follow);
document.addEventListener("visibilitychange", follow);
const reloadSoon = followStatus((status) => {
  showStatus(status);
  showCluster(status);
  const mirrored = status?.mirror?.boards;
  if (mirrored && !mirrored.includes(defaultBoard) && !location.search) correctView({ board: mirrored[0] });
}, reload);
watchView(filterKeys, reloadSoon);
