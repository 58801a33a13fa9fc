// Takes a strategy file or a config file from a picker, or from a drop on its box.
"use strict";
{
  const longest = (1 << 20) + 1; // a byte over the limit, so that the page refuses it as too large

  // FileReader, unlike Blob.text, follows the byte-order mark of a file saved as UTF-16.
  // It drops that of UTF-8, which a config that is saved again must keep.
  function read(file, done) {
    const reader = new FileReader();
    reader.onloadend = async () => {
      const start = new Uint8Array(await file.slice(0, 3).arrayBuffer().catch(() => []));
      done(file.name, (start.join() === "239,187,191" ? "\uFEFF" : "") + (reader.result ?? ""));
    };
    reader.readAsText(file.slice(0, 2 * longest));
  }

  carryover.pickText = (done) => {
    const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".json,.jsonc" });
    picker.onchange = () => read(picker.files[0], done);
    picker.click();
  };

  const fill = (box) => (_, text) => {
    box.value = text;
    box.dispatchEvent(new CustomEvent("change", { detail: text }));
  };

  addEventListener("click", ({ target }) => {
    const id = target.closest("button")?.dataset.fills;
    if (id) carryover.pickText(fill(document.getElementById(id)));
  });

  // A paste takes effect at once; typing waits until the box is left.
  addEventListener("input", ({ target, inputType }) => {
    if (target.dataset.takesFile && inputType === "insertFromPaste") target.dispatchEvent(new Event("change"));
  });

  // These run first, so that the file is not opened as a transcript.
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => {
      const box = event.target.closest?.(".file-box")?.querySelector("textarea");
      if (!box || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      document.body.classList.remove("dragging");
      if (type === "drop") read(event.dataTransfer.files[0], fill(box));
    }, true);
  }
}
