// One round of the race that opening.go runs: the milliseconds of the peer, then of the site.
"use strict";

const transcriptReady = fetch("/data/transcript").then((response) => response.blob());
const textsReady = fetch("/data/texts.json").then((response) => response.json());

const race = async () => [await runPeer(), await runSite()];

async function runPeer() {
  const { countTokens, clearMergeCache } = await import("/assets/node_modules/gpt-tokenizer/esm/encoding/o200k_base.js");
  const texts = await textsReady;
  const countAll = () => texts.forEach((text) => countTokens(text, { disallowedSpecial: new Set() }));
  countAll();
  clearMergeCache();

  const start = performance.now();
  for (const line of (await (await transcriptReady).text()).split("\n")) {
    try {
      JSON.parse(line);
    } catch {} // real files have damaged lines
  }
  countAll();
  return performance.now() - start;
}

async function runSite() {
  return timeSite("input[data-open]", [new File([await transcriptReady], "transcript")], "[data-strategy][aria-busy=false]");
}
