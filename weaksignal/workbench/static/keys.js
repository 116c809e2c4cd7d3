// A key presses the control that names it in `data-key`, or moves into that field.
import { isBusy } from "./pages.js";

const OFF = "weaksignal-keys-off";
const SAVE = "Ctrl+Enter";
// Holding a key down may move, but never judges one signal after another.
const REPEATED = ["j", "k"];
const FIELDS = "textarea, select, input:not([type=checkbox], [type=file])";
// What is typed while a page is on its way is meant for that page.
const early = [];
let prefix = "";

// A field keeps the focus for a moment after its dialog has closed.
const takesText = (element) => element.matches(FIELDS) && !element.closest("dialog:not([open])");

function press(key) {
  const wanted = prefix + key;
  const controls = [...document.querySelectorAll("[data-key]")];
  const control = controls.findLast(({ dataset }) => dataset.key === wanted);
  prefix = controls.some(({ dataset }) => dataset.key.startsWith(`${wanted} `)) ? `${wanted} ` : "";
  if (control?.matches(FIELDS)) {
    control.focus();
    control.select();
  } else control?.click();
  return Boolean(control || prefix);
}

function type(field, key) {
  if (key === SAVE || (key === "Enter" && field.matches("input"))) {
    return field.form.requestSubmit(field.form.querySelector("button.primary"));
  }
  if (key === "Escape") return field.closest("dialog")?.close();
  if (key === "Backspace") document.execCommand("delete");
  else document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    if (early.length) early.push(SAVE);
    else if (takesText(target)) type(target, SAVE);
    return;
  }
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || localStorage.getItem(OFF)) return;
  const isInDialog = Boolean(document.querySelector("dialog[open]"));
  const isTyped = key.length === 1 || (early.length && ["Enter", "Escape", "Backspace"].includes(key));
  if (isBusy() && isTyped && (isInDialog || !takesText(target))) {
    // A key that is held down must not go on after it is let go.
    if (!event.repeat) early.push(key);
    event.preventDefault();
  } else if (takesText(target) || isInDialog) {
    if (key === "Escape" && !isInDialog) target.blur();
  } else if (key !== "Shift" && (!event.repeat || REPEATED.includes(key)) && press(key)) event.preventDefault();
});

document.addEventListener("settled", () => {
  while (early.length && !isBusy()) {
    const key = early.shift();
    if (takesText(document.activeElement)) type(document.activeElement, key);
    else if (!document.querySelector("dialog[open]")) press(key);
  }
});

// The page that they were meant for has not come.
document.addEventListener("failed", () => (early.length = 0));

document.addEventListener("change", ({ target }) => {
  if (target.id === "keys-off") localStorage.setItem(OFF, target.checked ? "yes" : "");
});
document.addEventListener("click", () => (document.getElementById("keys-off").defaultChecked = Boolean(localStorage.getItem(OFF))));
