// Shows the `data-tip` of whatever is pointed at, tapped or focused.
{
  const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);

  const show = ({ target }) => {
    const mark = target.closest?.("[data-tip]");
    tip.hidden = !mark;
    if (!mark) return;
    tip.textContent = mark.dataset.tip;
    tip.style.left = "0";
    const at = mark.getBoundingClientRect();
    const { width, height } = tip.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - width - 8;
    const left = Math.max(8, Math.min(at.left + (at.width - width) / 2, furthest));
    const top = at.top > height + 12 ? at.top - height - 6 : at.bottom + 6;
    tip.style.left = `${left + scrollX}px`;
    tip.style.top = `${top + scrollY}px`;
  };
  for (const event of ["pointerover", "focusin", "click"]) document.addEventListener(event, show);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (tip.hidden = true));
  addEventListener("hashchange", () => (tip.hidden = true));
}
