// Keeps a page current with its thread: by the stream, or by slow polling when that is silent.

const POLL_MS = 5_000;
const SILENCE_MS = 20_000; // a working stream pings more often than this

const root = document.querySelector("[data-thread]");
const posts = document.getElementById("posts");
let version = Number(root.dataset.version);
let stream;
let heardAt = 0;

const numberOf = (post) => Number(post?.id.replace("post-", "") ?? 0);

function apply(html) {
  const update = new DOMParser().parseFromString(html, "text/html").querySelector("[data-version]");
  if (!update || Number(update.dataset.version) <= version) return;
  version = Number(update.dataset.version);
  whenNotPressed(() => {
    if (posts) holdingStill(() => show(update));
    htmx.trigger(document.body, "thread:changed");
  });
}

function show(update) {
  const news = [];
  let added = "";
  const lastShown = numberOf(posts.lastElementChild);
  for (const post of update.querySelectorAll("article")) {
    if (document.getElementById(post.id)) {
      post.setAttribute("hx-swap-oob", "true");
      added += post.outerHTML;
    } else if ("lastPage" in posts.dataset && numberOf(post) > lastShown) {
      added += post.outerHTML;
      news.push(post.querySelector(".lead, .headline")?.textContent ?? "A new post");
    }
  }
  if ("incomplete" in update.dataset) {
    delete posts.dataset.lastPage;
    document.getElementById("missed").hidden = false;
  }
  const panel = update.querySelector("#panel")?.outerHTML ?? "";
  htmx.swap(posts, added + panel, { swapStyle: "beforeend", settleDelay: 0 });
  document.querySelector("#missed a").search = `after=${numberOf(posts.lastElementChild)}`;
  // So that a reload shows the latest posts, and not the page that this one began as.
  const page = new URLSearchParams(posts.querySelector(":scope > :last-child .permalink")?.search).get("page");
  const address = new URL(location);
  address.searchParams.set("page", page);
  if (page && news.length) history.replaceState(null, "", address);
  if (news.length && document.getElementById("presence") && !document.hidden) reportRead();
  news.push(update.querySelector("[data-announce]")?.textContent);
  document.getElementById("announcer").textContent = news.filter(Boolean).join(". ");
}

// A browser allows six connections to a site, so a hidden tab gives its own back.
function connect() {
  stream?.close();
  heardAt = 0;
  if (document.hidden) return;
  stream = new EventSource(`${root.dataset.thread}stream/?since=${version}`);
  stream.addEventListener("ping", () => (heardAt = Date.now()));
  stream.addEventListener("presence", ({ data }) => root.dispatchEvent(new CustomEvent("presence", { detail: data })));
  stream.onmessage = ({ data }) => {
    heardAt = Date.now();
    if ("ownUpdates" in root.dataset) fetchUpdates(); // the stream's copy folds nobody's posts
    else apply(data);
  };
  // The browser's own retry would ask again from the old version.
  stream.onerror = () => {
    stream.close();
    heardAt = 0;
  };
}

async function fetchUpdates() {
  const reply = await fetch(`${root.dataset.thread}updates/?since=${version}`).catch(() => null);
  if (reply?.ok) apply(await reply.text().catch(() => ""));
  return reply;
}

async function poll() {
  if (document.hidden || Date.now() - heardAt < SILENCE_MS) return;
  const reply = await fetchUpdates();
  if (reply?.status === 404) return stopWatching();
  if (reply?.ok) root.dispatchEvent(new Event("polled"));
  if (reply?.ok && stream?.readyState !== EventSource.OPEN) connect();
}

// The thread has been hidden, or its reader is no longer a member.
function stopWatching() {
  clearInterval(polling);
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "status" });
  notice.textContent = "You can no longer read this thread, so no more posts will appear.";
  (posts ?? root).after(notice);
}

// The server has counted the posts that it sent with the page, but not those that came since.
let lastReported = posts?.lastElementChild?.id;
function reportRead() {
  const [token, once] = ["csrfmiddlewaretoken", "once"].map((name) => document.querySelector(`[name=${name}]`)?.value);
  const last = posts?.lastElementChild?.id;
  if (!token || last === lastReported) return;
  lastReported = last;
  const read = { csrfmiddlewaretoken: token, once, first: numberOf(posts.firstElementChild), number: numberOf(posts.lastElementChild) };
  const request = { method: "POST", body: new URLSearchParams(read), headers: { "HX-Request": "true" }, keepalive: true };
  fetch(`${root.dataset.thread}read/`, request).catch(() => {});
}

document.addEventListener("submit", reportRead);
document.addEventListener("pointerdown", ({ target }) => target.closest("a") && reportRead());
document.addEventListener("visibilitychange", reportRead);
document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", connect);
addEventListener("pagehide", () => stream?.close());
const polling = setInterval(poll, POLL_MS);

// On a phone the sheets stick to the top, and must not hide the line that a link lands on.
function makeRoom() {
  const bar = [...document.querySelectorAll("#panel :is(.scoreboard, .standing)")].find((part) => getComputedStyle(part).position === "sticky");
  document.documentElement.style.scrollPaddingTop = `${(bar?.offsetHeight ?? 0) + 8}px`;
}
makeRoom();
document.addEventListener("htmx:afterSettle", makeRoom);
addEventListener("resize", makeRoom);
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") document.querySelector(":target")?.scrollIntoView();
