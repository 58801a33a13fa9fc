// Takes a folder, or several files, from a picker or a drop. Like intake.js, it works
// before the WebAssembly has started. It reads no file: the page asks for the parts that it needs.
"use strict";
{
  const mostFiles = 100_000;
  const tooMany = `that is more than ${mostFiles.toLocaleString("en")} files. Choose a folder further in.`;
  const skipped = /(^|\/)(node_modules|\.git)\//;
  let receive, waiting;

  // Each of found is [path, file]. adding is set where they are for the open transcript.
  function offer(found, adding = false, failure = found.length > mostFiles ? tooMany : "") {
    if (failure) found = [];
    const described = found.map(([Path, file]) => ({ Path, Size: file.size, Modified: new Date(file.lastModified) }));
    waiting = [found.map(([, file]) => file), JSON.stringify(described), adding, failure];
    document.body.classList.toggle("starting", !receive);
    receive?.(...waiting);
  }
  const withPath = (file) => [file.webkitRelativePath || file.name, file];
  const withPaths = (files) => [...files].map(withPath).filter(([path]) => !skipped.test(path));

  carryover.onFiles = (callback) => {
    receive = callback;
    if (!waiting) return;
    document.body.classList.remove("starting");
    receive(...waiting);
  };
  carryover.addFiles = (files) => offer(withPaths(files), true);
  carryover.join = (...parts) => new Blob(parts);

  async function walk(entry, found, seen) {
    if (seen.count > mostFiles || skipped.test(`${entry.fullPath}/`)) return;
    if (entry.isFile) {
      seen.count++;
      const file = await new Promise((done) => entry.file(done, () => done(null))); // it may have gone since
      return file && found.push([entry.fullPath.slice(1), file]);
    }
    const reader = entry.createReader();
    const next = () => new Promise((done) => reader.readEntries(done, () => done([])));
    for (let some; (some = await next()).length; ) await Promise.all(some.map((inner) => walk(inner, found, seen)));
  }

  // Reports whether a drop or a paste holds more than one file, and if so takes it.
  carryover.takeSeveral = ({ items, files }) => {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (entries.some((entry) => entry.isDirectory)) {
      const found = [], seen = { count: 0 };
      document.body.classList.add("starting");
      Promise.all(entries.map((entry) => walk(entry, found, seen))).then(() => offer(found, false, seen.count > mostFiles ? tooMany : ""));
      return true;
    }
    if (files.length > 1) offer(withPaths(files));
    return files.length > 1;
  };

  const pickers = { folder: document.querySelector("input[data-folder]"), several: document.querySelector("input[data-several]") };
  let adding = false;
  for (const picker of Object.values(pickers)) {
    picker.addEventListener("change", () => {
      offer(withPaths(picker.files), adding);
      picker.value = ""; // so that the same files can be chosen again
      adding = false;
    });
    picker.addEventListener("cancel", () => (adding = false));
  }
  addEventListener("click", ({ target }) => {
    const wanted = target.closest("button")?.dataset.files;
    if (!wanted) return;
    adding = wanted.startsWith("add-");
    pickers[wanted.replace("add-", "")].click();
  });
}
