// Loads the site's own files, for the page and for its workers.
"use strict";

async function get(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be loaded (${response.status})`);
  return response;
}

// A plain file server may not know the type, without which a browser compiles nothing.
// Only an untouched response keeps its compiled code for the next visit.
async function compile(file) {
  const response = await get(file);
  const type = "application/wasm";
  const known = response.headers.get("Content-Type") === type;
  const typed = known ? response : new Response(response.body, { headers: { "Content-Type": type } });
  return WebAssembly.compileStreaming(typed);
}
