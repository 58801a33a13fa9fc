// The service worker. The build puts two constants above this: release, the folder that
// holds this release's files, and digests, the SHA-256 of each. It stores those files and
// nothing else, and leaves every other request to the browser.

const { scope } = registration;
const home = `${scope}${release}/`; // also the name of its cache, and of its tabs' lock
const ofARelease = (url) => url.startsWith(`${scope}release-`);
const onDemand = /^(cl100k|samples\/)/;
const slowNetwork = 4000; // milliseconds

async function keep(files) {
  const cache = await caches.open(home);
  for (const file of files) {
    if (await cache.match(home + file)) continue;
    const add = (mode) => cache.add(new Request(home + file, { integrity: digests[file], cache: mode }));
    await add("force-cache").catch(() => add("reload")); // the page has just loaded most of them
  }
}

const otherReleases = async () => (await caches.keys()).filter((name) => ofARelease(name) && name !== home);

async function dropUnused() {
  if (registration.installing?.state === "installing") return; // a newer release is filling its cache
  const { held } = await navigator.locks.query();
  for (const name of await otherReleases()) if (!held.some((lock) => lock.name === name)) await caches.delete(name);
}

async function install() {
  const replacing = (await otherReleases()).length > 0;
  await keep(Object.keys(digests).filter((file) => replacing || !onDemand.test(file)));
  await skipWaiting();
}

// The server's page comes first: it may be a new release, or another program on the same port.
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const answer = await Promise.race([fresh.catch(() => null), new Promise((done) => setTimeout(done, slowNetwork))]);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(`${home}offline.html`)) ?? fresh;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim().then(dropUnused)));
addEventListener("message", (event) => event.waitUntil(keep(Object.keys(digests)).then(dropUnused)));
addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && [scope, `${scope}index.html`].includes(address)) event.respondWith(page(request));
  else if (ofARelease(address)) event.respondWith(caches.match(address).then((kept) => kept ?? fetch(request)));
});
