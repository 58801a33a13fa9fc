// What all controls have in common: menus that close, Esc, a focus that stays, and one action for a double click.
"use strict";
{
  // Menus are <details>, which do not close by themselves. The focus goes back to the button of the one that had it.
  const openMenus = () => [...document.querySelectorAll("details.menu[open]")];
  function close(menu) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
  addEventListener("click", ({ target }) => {
    const staying = target.closest("[data-closes]") ? null : target.closest("details.menu");
    openMenus().filter((menu) => menu !== staying).forEach(close);
  }, true);

  addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key !== "Escape" || isComposing) return;
    if (openMenus().length) return openMenus().forEach(close);
    if (target.type === "search" && target.value) return; // the browser empties it
    const fold = target.closest?.("details[open]");
    if (fold) return close(fold);
    const settings = target.closest?.(".settings");
    settings?.parentElement.querySelector("header [aria-expanded]").focus(); // which files what was typed
    carryover.onEscape?.();
  });

  // A control can go as it is pressed. The focus then stays with its value in its list, or else in the nearest part that is left.
  let path = []; // the control that had the focus, and all around it
  addEventListener("focusin", (event) => (path = event.composedPath().filter((node) => node instanceof Element)));
  addEventListener("pointerdown", ({ target }) => path[0]?.contains(target) || (path = []));
  new MutationObserver(() => {
    const [had] = path;
    if (!had || ![had, document.body].includes(document.activeElement) || had.checkVisibility()) return;
    const left = path.find((part) => part.checkVisibility()), list = left.closest("[data-picks]");
    const next = list?.querySelector(`[value="${had.value}"]`) ?? list?.querySelector("button") ?? left;
    if (next.tabIndex < 0) next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["hidden"] });

  // A double click, or a held key, acts once. Only a stepper is meant to be pressed again at once.
  function ignoreRepeat(event, repeated) {
    if (!repeated || !event.target.closest?.("button") || event.target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener("click", (event) => ignoreRepeat(event, event.detail > 1), true);
  addEventListener("keydown", (event) => ignoreRepeat(event, event.repeat && event.key === "Enter"), true);
}
