// Works the site in the page's frame, and times it until a result is painted.
"use strict";

const frame = document.querySelector("iframe");
const find = (selector) => frame.contentDocument.querySelector(selector);

async function painted(condition) {
  const deadline = performance.now() + 60_000;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`never painted: ${condition}`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((done) => setTimeout(done));
}

async function loadSite() {
  sessionStorage.clear(); // or the site would restore the last round's settings
  await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: "/site/" }));
  await painted(() => find("body.ready"));
  await new Promise((idle) => setTimeout(idle, 2000));
}

async function timeChoice(input, files, result) {
  const chosen = new DataTransfer();
  for (const file of files) chosen.items.add(file);
  const start = performance.now();
  find(input).files = chosen.files;
  find(input).dispatchEvent(new Event("change"));
  await painted(() => find(result));
  return performance.now() - start;
}

async function timeSite(input, files, result) {
  await loadSite();
  return timeChoice(input, files, result);
}
