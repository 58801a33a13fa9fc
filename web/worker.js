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

// The browser optimises only code that has run, so an idle worker warms up on the samples.
let asked = false;
async function warmUp() {
  const handle = await ready;
  for (const [i, sample] of Array(8).fill(["claude-code.jsonl", "codex.jsonl", "opencode.json"]).flat().entries()) {
    const bytes = asked || new Uint8Array(await (await get(`samples/${sample}`)).arrayBuffer());
    if (asked) return;
    const { reply } = handle('{"WarmUp":{}}', bytes, () => {});
    if (i === 1) postMessage({ warmedUp: reply }); // for the page to warm up on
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
    const { reply, bytes } = handle(request, input, (stage, done) => postMessage({ id, stage, done }));
    const kept = self.name === "worker" ? input : null; // its successor would need the input
    postMessage({ id, reply, bytes, input: kept }, [bytes.buffer, ...(kept ? [kept.buffer] : [])]);
  }).catch(die);
};
