// One round of the race that listing.go runs: the milliseconds of the peer, then of the site.
"use strict";

async function race(count) {
  const picker = document.querySelector("input");
  while (picker.files.length < count) await new Promise(requestAnimationFrame);
  const files = [...picker.files];

  const start = performance.now();
  await Promise.all(files.flatMap((file) => [file.slice(0, 64 << 10).arrayBuffer(), file.slice(-(16 << 10)).arrayBuffer()]));
  const peer = performance.now() - start;

  const ours = await timeSite("input[data-folder]", files, ".sessions[aria-busy=false]");
  const total = document.querySelector("iframe").contentDocument.querySelector(".sessions [role=status]").textContent;
  const listed = total.replaceAll(",", "").match(/\d+/g).reduce((sum, n) => sum + Number(n), 0);
  if (listed !== count || !total.match(/^[\d,]+ sessions/)) throw new Error(`the list says "${total}"`);
  await new Promise((left) => Object.assign(frame, { onload: left, src: "about:blank" })); // it would read on during the next round
  return [peer, ours];
}
