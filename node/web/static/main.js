// Connects the parts of the page to the node.

import { explain, mayPass } from "./connection/api.js";
import { showCluster } from "./connection/cluster.js";
import { awaitRanking, gotRanking, showLoss, showStatus } from "./connection/connection.js";
import { followRanking, followStatus } from "./connection/live.js";
import { loadCountry } from "./country/country.js";
import { loadDiff } from "./ingestions/diff.js";
import { loadIngestions } from "./ingestions/ingestions.js";
import { defaultBoard } from "./page/boards.js";
import { correctView, filterKeys, isChosen, rankingKeys, rankingQuery, view, watchView } from "./page/view.js";
import { chartOf } from "./ranking/chart.js";
import { fitChoices, loadBoards, loadChoices } from "./ranking/choices.js";
import { showRanking, showRefusedView } from "./ranking/ranking.js";
import "./ranking/share.js";
import { advanceTimeline, holdingTimeline } from "./ranking/timeline.js";
import "./write/figure.js";
import { refreshNotices } from "./write/sender.js";
import "./write/upload.js";

function follow() {
  const asked = view;
  if (!document.hidden) awaitRanking(asked);
  followRanking(
    rankingQuery(asked),
    (ranking) => {
      // The address may spell these in any way that the node takes, such as source=wb.
      const spelt = { board: asked.board && ranking.board, group: ranking.group ?? asked.group, source: ranking.source ?? asked.source };
      if (!isChosen(spelt)) return correctView(spelt);
      if (asked.sort && ranking.compared === 0) return correctView({ sort: null }); // there are no moves to sort by
      gotRanking(asked);
      holdingTimeline(() => {
        showRanking(chartOf(ranking, asked));
        fitChoices(ranking);
      });
      advanceTimeline(ranking);
    },
    (error) => {
      if (mayPass(error)) return showLoss(explain(error, "The connection to the node is lost."));
      gotRanking(asked);
      showRefusedView(explain(error));
    },
  );
}

/** The boards come first, since the rest is written in their units. */
async function reload() {
  await loadBoards();
  await Promise.all([loadChoices(), loadIngestions(), loadCountry(), loadDiff(), refreshNotices()]);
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
