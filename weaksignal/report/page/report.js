// The appendix's filters. Each entry of the browser's history keeps its own, so Back restores them.
{
  const form = document.querySelector(".filters");
  const notice = document.querySelector("#filtered");
  const opener = document.querySelector("#open-all");
  const controls = [...form.querySelectorAll("[name]")];
  const [query, ...choices] = controls;
  const cards = [...document.querySelectorAll(".card")];
  const shown = () => cards.filter((card) => !card.hidden);

  // Letter case, accents and punctuation do not count. Scripts without spaces match anywhere.
  const fold = (text) =>
    text.normalize("NFD").replace(/\p{M}/gu, "").normalize().toLowerCase()
      .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ")
      .replace(/[^\p{L}\p{N}+#]+/gu, " ").trim();
  const texts = cards.map((card) =>
    [...card.querySelectorAll("[data-searched]")].map((part) => ` ${fold(part.textContent)} `).join("|"));

  // A word matches the start of a word. A phrase in quotation marks matches whole.
  const sought = () =>
    [...query.value.matchAll(/(-?)(?:["“„«]([^"“”»]*)(["“”»])?|(\S+))/gu)]
      .map(([, minus, phrase, closed, word]) => ({ minus, text: fold(phrase ?? word), closed }))
      .filter(({ text }) => text)
      .map(({ minus, text, closed }) => ({ wanted: !minus, text: ` ${text}${closed ? " " : ""}` }));

  function applyFilters() {
    const parts = sought();
    cards.forEach((card, place) => {
      const isChosen = ({ name, value }) => !value || card.dataset[name].split(" ").includes(value);
      const isFound = ({ wanted, text }) => texts[place].includes(text) === wanted;
      card.hidden = !(choices.every(isChosen) && parts.every(isFound));
    });
    for (const group of document.querySelectorAll(".group")) {
      group.hidden = !group.querySelector(".card:not([hidden])");
    }
    const stated = choices.filter(({ value }) => value).map((each) => each.selectedOptions[0].text);
    if (parts.length) stated.unshift(`Search for ${query.value.trim()}`);
    notice.hidden = !stated.length;
    notice.firstChild.value = `This list is filtered, and shows ${shown().length} of its ${cards.length} rows. Filter: ${stated.join("; ")}.`;
    nameOpener();
  }

  function nameOpener() {
    opener.textContent = shown().some((card) => !card.open) ? "Open all" : "Close all";
  }

  const state = () => ({
    values: controls.map(({ value }) => value),
    open: cards.filter((card) => card.open).map(({ id }) => id),
  });
  const remember = () => history.replaceState(state(), "");

  function setFilters(values) {
    controls.forEach((control, place) => (control.value = values[place] ?? ""));
    applyFilters();
  }

  // A link must work even while a filter hides what it leads to.
  function reveal(id) {
    const target = document.getElementById(id);
    if (!target) return;
    if (target.closest("[hidden]")) setFilters([]);
    if (cards.includes(target)) target.open = true;
    const heading = target.querySelector(":scope > summary") ?? Object.assign(target, { tabIndex: -1 });
    heading.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  function restore() {
    if (!history.state) {
      applyFilters();
      return reveal(location.hash.slice(1));
    }
    for (const card of cards) card.open = history.state.open.includes(card.id);
    setFilters(history.state.values);
  }

  function filter() {
    applyFilters();
    remember();
    // The bar sticks to the top of the window, so the first match may lie far above it.
    const above = form.previousElementSibling.getBoundingClientRect().bottom;
    if (above < 0) scrollBy(0, above);
  }

  form.hidden = !cards.length;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  notice.querySelector("button").addEventListener("click", () => {
    setFilters([]);
    filter();
    query.focus();
  });
  opener.addEventListener("click", () => {
    const open = shown().some((card) => !card.open);
    for (const card of shown()) card.open = open;
    filter();
  });
  for (const card of cards) card.addEventListener("toggle", nameOpener);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    remember();
    const address = link.getAttribute("href");
    if (!address.startsWith("#")) return;
    event.preventDefault();
    history.pushState(null, "", address);
    reveal(address.slice(1));
    remember();
  });
  document.addEventListener("focusin", ({ target }) => {
    if (!target.closest(".group") || !target.matches(":focus-visible")) return;
    // After the browser has scrolled to it, unaware of the bar.
    requestAnimationFrame(() => {
      const covered = form.getBoundingClientRect().bottom + 8 - target.getBoundingClientRect().top;
      if (covered > 0) scrollBy(0, -covered);
    });
  });
  const measureBar = () =>
    document.documentElement.style.setProperty("--bar", `${form.offsetHeight + 8}px`);
  new ResizeObserver(measureBar).observe(form);
  measureBar();
  addEventListener("popstate", restore);
  restore();
}
