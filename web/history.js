// Back and Forward, the question before leaving, and the settings that outlast a reload.
"use strict";
{
  carryover.visit = (view, session, address, replace) => history[replace ? "replaceState" : "pushState"]({ view, session }, "", address);

  // go-app would take both of these for a move to another page.
  addEventListener("popstate", (event) => {
    event.stopImmediatePropagation();
    if (event.state) carryover.onTravel?.(event.state.view, event.state.session);
  }, true);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("a[href]")) return;
    event.preventDefault(); // a new tab would not have the session
    event.stopPropagation();
  });

  addEventListener("beforeunload", (event) => document.querySelector(".workspace") && event.preventDefault());

  // Storage may be blocked or full. The page then works without it.
  const attempt = (action) => {
    try {
      return action() ?? "";
    } catch {
      return "";
    }
  };
  carryover.store = (value) => attempt(() => sessionStorage.setItem("Carryover", value));
  carryover.stored = () => attempt(() => sessionStorage.getItem("Carryover"));
}
