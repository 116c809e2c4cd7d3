// Fetches pages and puts them in place, so that the list keeps its position and no key is lost.
//   a[data-quick]        is followed in this way, and so are a link with a key and a form that posts
//   form[data-swaps]     replaces only the element with that id
//   form[data-confirms]  asks that first
//   form[data-guarded]   is not left unsaved without a question
//   [data-live]          is replaced when a job has changed it
const byId = (id) => document.getElementById(id);
const TOAST_SECONDS = 8;
const GONE = "The workbench does not answer. Start it again, and open the address that it prints.";
const UNSAVED = "What you have changed on this page is not saved. Leave it, and lose that?";
// The server's answer to a form that it carries out only if it is sent again, confirmed.
const ASKS_FIRST = 409;

let turn = Promise.resolve();
let waiting = 0;
let shown = location.pathname + location.search;
let fading;
let asArrived = new Map();

export const isBusy = () => waiting > 0;

const filledIn = (form) => String(new URLSearchParams(new FormData(form)));
const hasUnsaved = (sent) => [...asArrived].some(([form, fields]) => form !== sent && filledIn(form) !== fields);
const mayLeave = (sent) => !hasUnsaved(sent) || confirm(UNSAVED);

// One request at a time, so that labels are given in the order in which they were asked for.
export function inTurn(step) {
  waiting += 1;
  document.body.ariaBusy = "true";
  turn = turn
    .then(step)
    .catch((error) => complain(error instanceof TypeError ? GONE : error.message))
    .finally(() => {
      waiting -= 1;
      if (waiting) return;
      document.body.ariaBusy = null;
      document.dispatchEvent(new Event("settled"));
    });
  return turn;
}

export async function fetchPage(address, options) {
  const response = await fetch(address, options);
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? text, { cause: response.status });
  return { page, address: response.url };
}

async function send(address, body) {
  try {
    return await fetchPage(address, { method: "POST", body });
  } catch (error) {
    if (error.cause !== ASKS_FIRST) throw error;
    if (!confirm(error.message)) throw new Error("Nothing was saved.");
    body.set("confirmed", "yes");
    return fetchPage(address, { method: "POST", body });
  }
}

export function say(content, isFault = false) {
  clearTimeout(fading);
  byId("toast").replaceChildren(content);
  byId("toast").classList.toggle("fault", isFault);
  if (!isFault) fading = setTimeout(() => byId("toast").replaceChildren(), 1000 * TOAST_SECONDS);
}

function complain(message) {
  document.dispatchEvent(new Event("failed"));
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) return say(message, true);
  dialog.querySelector(".notice")?.remove();
  dialog.append(Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent: message }));
}

export function swap(page, id) {
  const [before, after] = [byId(id), page.getElementById(id)];
  if (!before || !after) return;
  const focused = before.contains(document.activeElement) && document.activeElement.id;
  const scrolled = [...before.querySelectorAll("[data-keeps-scroll]")].map((each) => [each.id, each.scrollTop]);
  before.replaceWith(after);
  for (const [each, top] of scrolled) byId(each)?.scrollTo(0, top);
  byId(focused)?.focus({ preventScroll: true });
}

function arrive() {
  asArrived = new Map([...document.querySelectorAll("form[data-guarded]")].map((form) => [form, filledIn(form)]));
  const said = byId("said").content;
  if (said.textContent.trim()) say(said);
  else if (byId("toast").matches(".fault")) say("");
  const [rows, row] = [byId("rows"), document.querySelector("#rows [aria-current]")];
  // A row of margin, so that what comes next can be seen.
  if (row) {
    const [top, height] = [row.parentNode.offsetTop, row.offsetHeight];
    rows.scrollTop = Math.max(Math.min(rows.scrollTop, top - height), top + 2 * height - rows.clientHeight);
  }
  document.dispatchEvent(new Event("arrived"));
}

function show({ page, address }, addsToHistory = true) {
  const { pathname, search } = new URL(address);
  const hasMoved = shown !== pathname + search;
  shown = pathname + search;
  if (hasMoved && addsToHistory) history.pushState(null, "", shown);
  document.title = page.title;
  swap(page, "page");
  document.querySelector(".tip").hidden = true;
  if (hasMoved) scrollTo(0, 0);
  if (document.activeElement === document.body) {
    (document.querySelector("main [autofocus]") ?? byId("heading")).focus({ preventScroll: true });
  }
  arrive();
}

export async function refresh() {
  const { page } = await fetchPage(location.href, { headers: { "X-Refresh": "1" } });
  // The first scan turns a page that had nothing to show into another.
  if (byId("welcome") && !page.getElementById("welcome")) return show({ page, address: location.href });
  for (const { id } of document.querySelectorAll("[data-live]")) swap(page, id);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-quick], a[data-key]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (mayLeave()) inTurn(async () => show(await fetchPage(link.href)));
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const { confirms, swaps } = form.dataset;
  // A second click on a button that is at work means nothing more.
  if (form.ariaBusy || (confirms && !confirm(confirms)) || !(swaps || mayLeave(form))) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  form.ariaBusy = "true";
  inTurn(async () => {
    const answer = await send(form.action, body).finally(() => (form.ariaBusy = null));
    if (!swaps) return show(answer);
    swap(answer.page, swaps);
    say(answer.page.getElementById("said").content);
  });
});

addEventListener("popstate", () => {
  if (shown === location.pathname + location.search) return;
  if (mayLeave()) inTurn(async () => show(await fetchPage(location.href), false));
  else history.pushState(null, "", shown);
});
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && inTurn(refresh));

arrive();
