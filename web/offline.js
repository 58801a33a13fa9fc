// Has sw.js keep this release for offline use, without competing with the first result.
"use strict";
if (navigator.serviceWorker) {
  // sw.js deletes an older release only once no tab holds its lock. Where site data
  // is blocked the lock is refused, and there is no stored release to protect.
  navigator.locks.request(document.baseURI, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});

  const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
  const until = async (selector) => {
    while (!document.querySelector(selector)) await pause(0.5);
  };
  const started = until("body.ready");
  const result = until("[data-strategy][aria-busy=false]");
  // Not requestIdleCallback: Chromium may never call it in a page that paints nothing after a click.
  const afterResultOr = (seconds) => Promise.race([result, started.then(() => pause(seconds))]).then(() => pause(0.5));

  (async () => {
    await afterResultOr(3);
    const registration = await navigator.serviceWorker.register("../sw.js");
    await registration.update().catch(() => {}); // with the server down, an unused release can still go
    await afterResultOr(60);
    (registration.installing ?? registration.waiting ?? registration.active)?.postMessage("keep everything");
  })().catch(() => {}); // offline before it was stored, or storage is refused: the page works all the same
}
