const query = document.querySelector("#query");
const choices = [...document.querySelectorAll("[data-filter]")];
const cards = [...document.querySelectorAll("article")];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = cards.map((card) => fold(card.textContent));

function applyFilters() {
  const words = fold(query.value).split(/\s+/);
  cards.forEach((card, place) => {
    const isChosen = ({ value, dataset }) =>
      !value || card.dataset[dataset.filter].split(" ").includes(value);
    card.hidden = !(choices.every(isChosen) && words.every((word) => texts[place].includes(word)));
  });
  const shown = cards.filter((card) => !card.hidden).length;
  document.querySelector("#count").value = `${shown} of ${cards.length}`;
}

document.querySelector(".filters").addEventListener("input", applyFilters);
// A link to a card must work even while a filter hides that card.
document.addEventListener("click", ({ target }) => {
  if (!target.closest('a[href^="#"]')) return;
  for (const control of [query, ...choices]) control.value = "";
  applyFilters();
});
applyFilters();
