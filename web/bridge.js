// Starts the page's WebAssembly, and gives it what only JavaScript can reach.
"use strict";

// go-app lists localStorage as it starts, which throws where site data is blocked.
try {
  localStorage.length;
} catch {
  Object.defineProperty(window, "localStorage", { value: { length: 0 } });
}

const carryover = (window.carryover = {});
{
  const program = compile("carryover.wasm");
  const workers = {};
  let lastId = 0;
  let warmedUp;
  const warmUp = new Promise((done) => (warmedUp = done));
  carryover.onWarmUp = (callback) => void warmUp.then(callback);

  function start(name) {
    const worker = new Worker("worker.js", { name });
    program.then((program) => worker.postMessage({ program }), () => {}); // the page reports its failure
    const calls = new Map();
    const stop = (failure, died) => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      delete workers[name]; // the next call starts another
      if (died && name === "worker") carryover.onDeath?.(failure); // which takes its calls over
      for (const call of calls.values()) call.done("", null, failure, null);
    };
    const die = (cause) => stop(`the background worker failed: ${cause}`, true);
    worker.onerror = (event) => die(event.message ?? "it could not be started");
    worker.onmessage = ({ data }) => {
      if (data.died) return die(data.died);
      if (data.warmedUp) return warmedUp(data.warmedUp);
      const call = calls.get(data.id);
      if (data.stage) return call.progress(data.stage, data.done);
      calls.delete(data.id);
      call.done(data.reply ?? "", data.bytes ?? null, data.failure ?? "", data.input ?? null);
    };
    return (workers[name] = { worker, calls, stop });
  }

  carryover.stop = (name) => workers[name]?.stop("it was stopped");

  carryover.call = (name, request, blob, progress, done) => {
    const { worker, calls } = workers[name] ?? start(name);
    calls.set(++lastId, { progress, done });
    worker.postMessage({ id: lastId, request, blob });
  };

  carryover.save = (bytes, name, type) => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes], { type }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };

  carryover.copy = (content, done) => {
    const text = typeof content === "string" ? content : new TextDecoder().decode(content);
    const written = navigator.clipboard?.writeText(text) ?? Promise.reject();
    written.then(() => done(true), () => done(false));
  };

  // A list that grows past its last row needs more, as it would after a scroll.
  const bottom = (element) => element?.getBoundingClientRect().bottom;
  const lists = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (bottom(target.querySelector(".row:last-child")) < bottom(target)) target.dispatchEvent(new Event("scroll"));
    }
  });
  carryover.watchRows = (rows) => lists.observe(rows);

  start("worker");
  const go = new Go();
  program
    .then((program) => WebAssembly.instantiate(program, go.importObject))
    .then((instance) => go.run(instance))
    .catch((cause) => cause)
    .then((cause) => {
      const alert = Object.assign(document.createElement("p"), { className: "alert fatal", role: "alert" });
      alert.textContent = `Carryover has stopped${cause ? `: ${cause.message}` : ""}. Reload the page to start it again.`;
      document.body.append(alert);
    });
}
