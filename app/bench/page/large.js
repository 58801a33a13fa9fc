// One trial of large.go: open a session, then act on it as a user would.
"use strict";

let file;

async function prepare() {
  file = new File([await (await fetch("/data/transcript")).blob()], "transcript");
  await loadSite();
  return true;
}

function enter(selector, value, event) {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event(event, { bubbles: true }));
}

async function exercise() {
  const trial = { LongestTask: 0, Actions: {} };
  const observer = new frame.contentWindow.PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) trial.LongestTask = Math.max(trial.LongestTask, task.duration);
  });
  observer.observe({ type: "longtask" });
  const pause = () => new Promise((done) => setTimeout(done, 150));
  const time = async (name, act) => {
    await pause();
    const before = find(".columns").textContent;
    const start = performance.now();
    act();
    await painted(() => !find("[data-strategy][aria-busy=true]") && find(".columns").textContent !== before);
    (trial.Actions[name] ??= []).push(performance.now() - start);
  };

  trial.Open = await timeChoice("input[data-open]", [file], "[data-strategy][aria-busy=false]");
  const handle = ".timeline input[type=range]";
  const moveHandle = (share) => enter(handle, Math.round(share * find(handle).max), "input");
  for (const share of [0.3, 0.9, 0.5, 0.7]) await time("move the handle", () => moveHandle(share));
  for (const label of ["Previous", "Previous", "Next", "Last"]) await time("step", () => find(`[aria-label="${label} step"]`).click());
  for (const size of ["100k", "150k", "200k"]) await time("change the window", () => enter("#window", size, "change"));
  [...frame.contentDocument.querySelectorAll(".add .option")].find((option) => option.textContent.startsWith("Carryover")).click();
  await painted(() => find("[data-strategy=carryover][aria-busy=false]"));
  for (const stop of [5, 9, 7]) await time("change the budget", () => enter("[aria-label=Budget]", stop, "input"));
  for (const top of [1500, 700, 0]) await time("scroll", () => (find("[data-strategy=carryover] .rows").scrollTop = top));
  find("[data-strategy=carryover] .rows .row + .row").click(); // the first is the notes, which cannot be pinned
  await painted(() => find(".detail header"));
  for (let i = 0; i < 2; i++) await time("pin", () => find(".detail .pins button").click());
  for (const text of ["error", "no such text", ""]) await time("find", () => enter("#find", text, "input"));
  await pause();
  return trial;
}
