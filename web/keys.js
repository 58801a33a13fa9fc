// The keys that work in every view, and the list of all keys.
"use strict";
{
  const list = document.querySelector("#keys");
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-keys]")) list.showModal();
    else if (target === list || target.closest("#keys button")) list.close();
  });

  // Captured, so that no key acts on the page behind the list.
  addEventListener("keydown", (event) => {
    if (list.open) event.stopImmediatePropagation();
    const { key, target, ctrlKey, metaKey } = event;
    const altGraph = event.getModifierState?.("AltGraph");
    const typing = target.closest?.("textarea, select, input:not([type=range], [type=checkbox], [type=radio], [type=file])");
    if (((ctrlKey || metaKey || event.altKey) && !altGraph) || typing) return;
    const view = list.open ? null : document.querySelectorAll("[data-view]")[key - 1];
    if (key !== "?" && !view?.checkVisibility()) return;
    event.preventDefault();
    if (key === "?") return list.open ? list.close() : list.showModal();
    view.focus();
    view.click();
  }, true);
}
