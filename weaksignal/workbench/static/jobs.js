// While a job runs, asks how it is getting on, and brings the page up to date when it ends.
//   [data-running]  is on the job's own page, which is refreshed all the while
//   [data-follows]  is a link that is followed when the job ends on that page
import { fetchPage, inTurn, isBusy, refresh, swap } from "./pages.js";

const ASK_MILLISECONDS = 700;
const activity = () => document.getElementById("activity");
let timer;

async function ask() {
  // A dialog stays with the signal that it was opened on.
  if (isBusy() || document.querySelector("dialog[open]")) return keepAsking();
  const { asks, ended } = activity().dataset;
  const { page } = await fetchPage(asks).catch(() => ({}));
  const isOnItsPage = document.querySelector("[data-running]");
  const now = page?.getElementById("activity");
  if (!page || isOnItsPage || now.dataset.ended !== ended) {
    let answered = false;
    await inTurn(() => refresh().then(() => (answered = true)));
    if (!page && !answered) return;
    if (isOnItsPage) follow(document.querySelector("[data-follows]"));
  }
  // The spinner would start again each time that it was replaced.
  if (now && !now.isEqualNode(activity()) && activity().dataset.ended === ended) swap(page, "activity");
  keepAsking();
}

function follow(link) {
  if (link?.hasAttribute("download")) link.click();
  else if (link) location.replace(link.href);
}

function keepAsking() {
  clearTimeout(timer);
  if (activity().dataset.asks) timer = setTimeout(ask, ASK_MILLISECONDS);
}

document.addEventListener("arrived", keepAsking);
keepAsking();
