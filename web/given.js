// Opens the file that `carryover serve FILE` was given. Only that command adds this script to the page.
"use strict";
{
  const token = location.hash.match(/^#token=(\w*)/)?.[1] ?? "";
  history.replaceState(null, "", location.pathname);

  // The server exchanges the token, once, for a pass. Unlike a cookie, local storage belongs to this port alone.
  const passName = "Carryover-Pass";
  const storage = (() => {
    try {
      return localStorage;
    } catch {
      return null; // site data is blocked: the file opens, but not again after a reload
    }
  })();

  fetch("/given", { headers: { "Carryover-Token": token, [passName]: storage?.getItem(passName) ?? "" }, cache: "no-store" })
    .then(async (response) => {
      if (!response.ok) throw new Error(await response.text());
      storage?.setItem(passName, response.headers.get(passName));
      const form = await response.formData();
      if (form.has("linked")) carryover.addFiles(form.getAll("linked"));
      carryover.offer(form.get("transcript"), form.get("transcript").name);
    })
    .catch((cause) => carryover.offer(new Blob(), "the file given to carryover serve", cause.message));
}
