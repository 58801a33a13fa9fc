// Runs the WebAssembly program that the page sends, and passes it requests in order.
"use strict";
importScripts("wasm_exec.js", "files.js");

const encodings = self.name === "tokenview" ? ["o200k_base", "cl100k_base"] : ["o200k_base"];
let receiveProgram;
const program = new Promise((receive) => (receiveProgram = receive));
self.vocabularies = {};

async function start() {
  const go = new Go();
  const served = new Promise((resolve) => (self.serve = resolve));
  const [instance] = await Promise.all([
    program.then((program) => WebAssembly.instantiate(program, go.importObject)),
    ...encodings.map(async (name) => (vocabularies[name] = new Uint8Array(await (await get(`${name}.bin`)).arrayBuffer()))),
  ]);
  go.run(instance).then(() => die("it stopped"), die);
  return served;
}

function die(cause) {
  postMessage({ died: String(cause?.message ?? cause) });
}

const ready = start();
ready.catch(die);

// The browser optimises only code that has run often, so an idle worker warms up on the samples, for about a second.
let asked = false;
async function warmUp() {
  const handle = await ready;
  const samples = {};
  for (let round = 0; round < 8; round++) {
    for (const name of ["claude-code.jsonl", "codex.jsonl", "opencode.json"]) {
      samples[name] ??= asked || new Uint8Array(await (await get(`samples/${name}`)).arrayBuffer());
      await new Promise((turn) => setTimeout(turn)); // for a request to come in
      if (asked) return;
      const { reply } = handle('{"WarmUp":{}}', samples[name], () => {});
      if (round === 0 && name === "codex.jsonl") postMessage({ warmedUp: reply }); // for the page to warm up on
    }
  }
}
if (self.name === "worker") warmUp().catch(() => {}); // nothing depends on it

const unreadable = "it could not be read. If it has changed since you chose it, choose it or its folder again.";
let queue = ready;
onmessage = ({ data: { program, id, request, blob } }) => {
  if (program) return receiveProgram(program);
  asked = true;
  const reading = blob?.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => null); // while earlier requests run
  queue = queue.then(async () => {
    const input = await reading;
    if (blob && !input) return postMessage({ id, failure: unreadable });
    const handle = await ready;
    let reported = -Infinity;
    const { reply, bytes } = handle(request, input, (stage, done) => {
      if (performance.now() - reported < 100) return; // each report draws the page
      reported = performance.now();
      postMessage({ id, stage, done });
    });
    const kept = self.name === "worker" ? input : null; // its successor would need the input
    postMessage({ id, reply, bytes, input: kept }, [bytes.buffer, ...(kept ? [kept.buffer] : [])]);
  }).catch(die);
};
