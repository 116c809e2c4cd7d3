// Small controls.
//   [data-opens], [data-closes]  open the dialog with that id, or close the one that they are in
//   [data-selects]               has its text selected when its dialog opens
//   [data-filters]               narrows the list with that id, and moves in it by the arrow keys
//   [data-moves]                 moves its row up or down
//   [data-goes-back]             goes to the page before
//   [data-says], [data-unfolds]  show that message, and open the details with that id
import { say } from "./pages.js";

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { opens, closes, moves, goesBack, says, unfolds } = button.dataset;
  if (opens) {
    const dialog = document.getElementById(opens);
    dialog.showModal();
    dialog.querySelector("[data-selects]")?.select();
    const note = dialog.querySelector("textarea");
    note?.setSelectionRange(note.value.length, note.value.length);
  }
  if (closes !== undefined) button.closest("dialog").close();
  if (goesBack !== undefined) history.back();
  if (says) say(says);
  if (unfolds) document.getElementById(unfolds)?.setAttribute("open", "");
  if (moves) {
    const row = button.closest("li");
    // The neighbour is what moves, so that the button keeps the focus.
    if (moves === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
    if (moves === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
    row.scrollIntoView({ block: "nearest" });
  }
});

const listOf = (field) => document.getElementById(field.dataset?.filters);

document.addEventListener("input", ({ target }) => {
  const list = listOf(target);
  if (!list) return;
  const words = target.value.toLowerCase().split(/\s+/);
  list.every ??= [...list.options];
  list.replaceChildren(...list.every.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word))));
  list.selectedIndex = 0;
});

document.addEventListener("keydown", (event) => {
  const [list, step] = [listOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!list || !step) return;
  event.preventDefault();
  list.selectedIndex = Math.max(0, Math.min(list.selectedIndex + step, list.length - 1));
});
