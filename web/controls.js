// What all controls have in common: menus that close, Esc, and one action for a double click.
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
    const settings = target.closest?.(".settings");
    settings?.parentElement.querySelector("header [aria-expanded]").focus(); // which files what was typed
    carryover.onEscape?.();
  });

  // A double click, or a held key, acts once. Only a stepper is meant to be pressed again at once.
  function ignoreRepeat(event, repeated) {
    if (!repeated || !event.target.closest?.("button") || event.target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener("click", (event) => ignoreRepeat(event, event.detail > 1), true);
  addEventListener("keydown", (event) => ignoreRepeat(event, event.repeat && event.key === "Enter"), true);
}
