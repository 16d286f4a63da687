// Keeps a copy of the page for use offline. The build puts VERSION and FILES before this text.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { registration, clients } = worker;
const prefix = `leadline ${registration.scope} `;
const cacheName = prefix + VERSION;

worker.addEventListener("install", (event) => {
  event.waitUntil(
    caches.open(cacheName).then((cache) => cache.addAll([new Request("./", { cache: "no-cache" }), ...FILES])),
  );
});

// A new version waits until the old one's tabs are closed, since they may still load its files.
worker.addEventListener("activate", (event) => {
  /** @param {string} name */
  const outdated = (name) => name.startsWith(prefix) && name !== cacheName;
  const tidied = caches.keys().then((names) => Promise.all(names.filter(outdated).map((name) => caches.delete(name))));
  event.waitUntil(tidied.then(() => clients.claim()));
});

/** @param {RequestInfo} request */
async function kept(request) {
  return (await caches.open(cacheName)).match(request, { ignoreVary: true });
}

/**
 * An asset's name holds a hash of its content, so a copy is never out of date.
 * @param {FetchEvent} event
 */
async function asset(event) {
  const copy = await kept(event.request);
  if (copy) return copy;
  const response = await fetch(event.request);
  if (response.ok) {
    const spare = response.clone();
    event.waitUntil(caches.open(cacheName).then((cache) => cache.put(event.request, spare)));
  }
  return response;
}

worker.addEventListener("fetch", (event) => {
  const path = event.request.url.slice(registration.scope.length).replace(/[?#].*/, "");
  if (!event.request.url.startsWith(registration.scope)) return;
  if (path.startsWith("assets/")) event.respondWith(asset(event));
  else if (path === "" || path === "index.html") {
    event.respondWith(fetch(event.request).catch(async () => (await kept("./")) ?? Response.error()));
  }
});
