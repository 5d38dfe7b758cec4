// Connects the parts of the page to the node, and shows the state of that connection.

import { explain, Refusal } from "./api.js";
import { showCluster } from "./cluster.js";
import { loadCountry } from "./country.js";
import { byId, fill } from "./dom.js";
import "./figure.js";
import { loadIngestions } from "./ingestions.js";
import { followRanking, followStatus } from "./live.js";
import { rankingQuery, showRanking } from "./ranking.js";
import { advanceTimeline, loadYears } from "./timeline.js";
import "./upload.js";
import { watchView } from "./view.js";

/** @param {string} loss why the page is out of date, or "" if it is not */
function showConnection(loss) {
  document.body.classList.toggle("stale", loss !== "");
  byId("connection").className = `state ${loss ? "bad" : "good"}`;
  fill(byId("connection"), loss ? "Offline" : "Live");
  fill(byId("lost"), ...(loss ? [`${loss} What you see may be out of date. Trying again…`] : []));
}

function follow() {
  followRanking(
    rankingQuery(),
    (ranking) => {
      showConnection("");
      showRanking(ranking);
      advanceTimeline(ranking);
    },
    (error) => showConnection(error instanceof Refusal ? explain(error) : "The connection to the node is lost."),
  );
}

watchView(["year", "all"], follow);
document.addEventListener("visibilitychange", follow);
followStatus(showCluster, () => Promise.all([loadYears(), loadIngestions(), loadCountry()]));
