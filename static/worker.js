// The service worker. It keeps the offline page and nothing else, so it has no fight to show stale
// and no private page to give away. `SETUP` comes from board/pwa.py.

addEventListener("install", (event) => {
  const kept = [SETUP.offline, ...SETUP.assets];
  event.waitUntil(caches.open(SETUP.cache).then((cache) => cache.addAll(kept)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const dropOld = (names) => Promise.all(names.filter((name) => name !== SETUP.cache).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOld).then(() => clients.claim()));
});

// Forms, streams, htmx, embeds and the admin go straight to the network, as if there were no worker.
addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin || pathname.startsWith(SETUP.admin)) return;
  const orKept = (address) => async () => (await caches.match(address, { ignoreVary: true })) ?? Response.error();
  if (request.destination === "document") {
    // Back is otherwise answered from the browser's own cache, with a page that cannot catch up.
    const asked = navigator.onLine ? request : new Request(request, { cache: "no-store" });
    event.respondWith(fetch(asked).catch(orKept(SETUP.offline)));
  } else if (SETUP.assets.includes(pathname + search)) {
    event.respondWith(fetch(request).catch(orKept(request.url)));
  }
});

addEventListener("push", (event) => {
  const { title, body, url, tag, waiting } = event.data.json();
  navigator.setAppBadge?.(waiting).catch(() => {});
  // iOS opens `navigate` itself, where a tap on a closed app would not reach the handler below.
  const navigate = new URL(url, location).href;
  event.waitUntil(registration.showNotification(title, { body, tag, navigate, renotify: true, data: url, icon: SETUP.icon, badge: SETUP.badge }));
});

// A browser may replace its subscription while no page is open.
async function resubscribe(replacement) {
  const { key, on, token } = await (await fetch(SETUP.subscription)).json();
  if (!on) return;
  const { endpoint, keys } = (replacement ?? (await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }))).toJSON();
  const body = new URLSearchParams({ endpoint, ...keys, once: crypto.randomUUID() });
  await fetch(SETUP.subscription, { method: "POST", headers: { "X-CSRFToken": token }, body });
}

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(resubscribe(event.newSubscription)));

// A window on another page is left alone, since someone may be writing in it.
async function show(path) {
  const wanted = new URL(path, location);
  const open = (await clients.matchAll({ type: "window" })).find(({ url }) => new URL(url).pathname === wanted.pathname);
  if (!open) return clients.openWindow(wanted);
  await Promise.allSettled([open.focus(), open.navigate(wanted)]);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
