// Turns Web Push on for this browser, and keeps the site told when the browser renews its address.

(() => {
  const { player, url } = document.currentScript.dataset;
  const [ENDPOINT, ASKED] = [`push:${player}:endpoint`, `push:${player}:asked`];
  const MOST_ASKS = 3;
  const FAILED = "Notifications could not be turned on. This browser may not allow them in a private window, or may be offline.";
  const canPush = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
  // An iPad calls itself a Mac. Either offers push only to a site on its Home Screen.
  const mustInstall = !canPush && !navigator.standalone && /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;

  const manager = async () => (await navigator.serviceWorker.ready).pushManager;
  const fromSite = async () => (await fetch(url)).json();
  const bytesOf = (key) => Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

  // Returns the site's refusal, if any.
  async function subscribe(key) {
    const [pushes, applicationServerKey] = [await manager(), bytesOf(key)];
    // An old one may be another player's, made with another key, or one that its service has dropped.
    await (await pushes.getSubscription())?.unsubscribe();
    const { endpoint, keys } = (await pushes.subscribe({ userVisibleOnly: true, applicationServerKey })).toJSON();
    const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] };
    const body = new URLSearchParams({ endpoint, ...keys, once: crypto.randomUUID() });
    const { error } = await (await fetch(url, { method: "POST", headers, body })).json();
    if (!error) localStorage[ENDPOINT] = endpoint;
    return error;
  }

  async function renew() {
    if ((await (await manager()).getSubscription())?.endpoint === localStorage[ENDPOINT]) return;
    const { key, on } = await fromSite();
    if (!on || (await subscribe(key))) localStorage.removeItem(ENDPOINT);
  }
  if (canPush && Notification.permission === "granted" && localStorage[ENDPOINT]) renew().catch(() => {});

  // The box is the offer after a move, or the part of Preferences.
  function setUp(box) {
    function show(state) {
      for (const part of box.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
    }

    async function turnOn({ target: button }) {
      button.disabled = true;
      const permission = await Notification.requestPermission(); // first, while the tap still counts
      const error = permission === "granted" && (await fromSite().then(({ key }) => subscribe(key)).catch(() => FAILED));
      button.disabled = false;
      box.querySelector("[role=alert]").textContent = error || "";
      if (permission === "denied") show("blocked");
      if (permission !== "granted" || error) return;
      if (isOffer) show("on");
      else location.reload();
    }

    const isOffer = "offer" in box.dataset;
    const isOn = "on" in box.dataset && canPush && Notification.permission === "granted";
    const state = mustInstall ? "install" : !canPush ? "unable" : Notification.permission === "denied" ? "blocked" : isOn ? "on" : "off";
    show(state);
    box.querySelector("[data-turn-on]").addEventListener("click", turnOn);
    if (!isOffer) return;

    const asked = Number(localStorage[ASKED] ?? 0);
    if (asked >= MOST_ASKS || !["off", "install"].includes(state)) return;
    localStorage[ASKED] = asked + 1;
    document.querySelectorAll("#push").forEach((other) => other.remove());
    (document.getElementById("composer") ?? document.getElementById("messages")).before(box); // beside the turn that was just posted
    box.hidden = false;
    box.querySelector("[data-decline]").addEventListener("click", () => {
      localStorage[ASKED] = MOST_ASKS;
      box.remove();
    });
  }

  function setUpNewBox() {
    const box = document.querySelector("#push:not([data-ready])");
    box?.setAttribute("data-ready", "");
    if (box) setUp(box);
  }
  document.addEventListener("htmx:afterSettle", setUpNewBox);
  setUpNewBox();
})();
