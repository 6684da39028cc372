// A frame asks now and then whether it has changed. An unchanged one costs a 304.

const REFRESH_MS = 10_000;

async function refresh() {
  if (document.hidden) return;
  const reply = await fetch(location.href, { cache: "no-cache", credentials: "omit" }).catch(() => null);
  if (!reply?.ok) return;
  const latest = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
  const shown = document.querySelector("main");
  if (latest.innerHTML !== shown.innerHTML) shown.replaceWith(latest);
}

setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);
