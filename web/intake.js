// Takes a transcript from the picker, the paste box, a drop or a sample. It works
// before the WebAssembly has started, and hands over what it was given when that has.
"use strict";
{
  const picker = document.querySelector("input[data-open]");
  const box = document.querySelector("textarea");
  const slowToShow = 300_000; // characters that would freeze a textarea
  let receive, waiting, typed;

  // refused is called if the transcript cannot be read.
  function offer(blob, name, failure = "", refused = () => {}) {
    waiting = [blob, name, failure, refused];
    document.body.classList.toggle("starting", !receive);
    receive?.(...waiting);
  }
  carryover.offer = offer;
  const offerText = (text, refused) => offer(new Blob([text]), "pasted transcript", "", refused);

  // Selected, so that a second paste replaces the first.
  carryover.focusBox = () => {
    box.focus();
    box.select();
  };

  carryover.onInput = (callback) => {
    receive = callback;
    document.body.classList.add("ready");
    if (waiting) offer(...waiting);
    else if (box.value && !typed) offerText(box.value);
  };

  // go-app replaces the first screen with its own copy: keep the box that the user may be in.
  let focused = false;
  addEventListener("focusin", ({ target }) => (focused = target === box));
  new MutationObserver((_, observer) => {
    if (box.isConnected) return;
    observer.disconnect();
    document.querySelector("textarea").replaceWith(box);
    if (focused) box.focus();
  }).observe(document.body, { childList: true });

  function offerPicked() {
    if (picker.files.length) offer(picker.files[0], picker.files[0].name);
  }
  picker.addEventListener("change", offerPicked);
  picker.addEventListener("click", () => (picker.value = "")); // so that the same file can be chosen again
  offerPicked();

  // Any text would open, so only a text that arrives whole does. What is typed waits for the button.
  let replacing = true;
  box.addEventListener("beforeinput", () => (replacing = box.selectionEnd - box.selectionStart === box.value.length));
  box.addEventListener("input", ({ inputType, data }) => {
    const inserted = inputType === "insertText" && /\S\s+\S|.{20}/.test(data); // more than a key or a swiped word
    typed = !!inputType && !(replacing && (inserted || inputType.startsWith("insertFrom")));
    if (box.value && !typed) offerText(box.value);
  });
  box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && offerText(box.value));

  addEventListener("paste", (event) => {
    if (event.target !== box && event.target.closest?.("input, textarea")) return;
    const [file] = event.clipboardData.files;
    const text = event.clipboardData.getData("text/plain");
    if (!file && (!text || (event.target === box && text.length < slowToShow))) return;
    event.preventDefault();
    if (file) return carryover.takeSeveral(event.clipboardData) || offer(file, file.name);
    box.value = text.length < slowToShow ? text : "";
    offerText(text, () => (box.value = text));
  });

  // A new address from `carryover serve FILE`, entered in a tab that shows the last one, loads nothing by itself.
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());

  const dragging = (on) => document.body.classList.toggle("dragging", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dragging(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || dragging(false));
  addEventListener("drop", (event) => {
    dragging(false);
    const files = event.dataTransfer.files;
    if (!files.length) return;
    event.preventDefault();
    if (!carryover.takeSeveral(event.dataTransfer)) offer(files[0], files[0].name);
  });

  addEventListener("click", async ({ target }) => {
    const button = target.closest("button");
    const { sample, command } = button?.dataset ?? {};
    if (button?.hasAttribute("data-pick")) picker.click(); // go-app prerenders a flag with no value
    if (button?.hasAttribute("data-inspect")) offerText(box.value);
    if (command) {
      await navigator.clipboard.writeText(command);
      button.classList.add("copied");
      setTimeout(() => button.classList.remove("copied"), 1500);
    }
    if (sample) {
      const response = await fetch(`samples/${sample}`).catch(() => null);
      if (response?.ok) offer(await response.blob(), sample);
      else offer(new Blob(), sample, "the sample could not be loaded.");
    }
  });
}
