// Keeps the composer's moves current, and sends its form without loading a page.
{
  const form = document.getElementById("composer");
  const text = form.elements.text;
  const byId = (id) => document.getElementById(id);
  const isShown = (element) => Boolean(element?.offsetParent);
  let isSending = false;

  // The moves are refreshed by the server, whose answer can be overtaken on a slow link.

  let putBack;
  let changes = 0;
  let asked;
  let wasPickedByPointer = false;
  const picks = () => [...form.querySelectorAll(".pick")].map((pick) => pick.checked ?? pick.value).join();
  const typed = () => [...form.querySelectorAll(".typed")].map((field) => field.value).join();
  const refresh = () => htmx.trigger(document.body, "thread:changed");

  document.body.addEventListener("thread:changed", () => changes++);
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.target.id === "moves") asked = { changes, picks: picks(), typed: typed() };
    // A preview whose place has been refreshed meanwhile has nowhere to go, and its events go unheard.
    detail.target.addEventListener("htmx:beforeSwap", (event) => (event.detail.shouldSwap &&= event.target.isConnected));
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (isSending) return void (detail.shouldSwap = false);
    const isOvertaken = detail.target.id === "moves" && (isPressed || picks() !== asked.picks);
    if (detail.shouldSwap && isOvertaken) {
      detail.shouldSwap = false;
      return whenNotPressed(refresh);
    }
    putBack = notePlace();
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    putBack?.();
    if (target.id !== "moves") return;
    if (wasPickedByPointer) closeMenus();
    if (changes !== asked.changes || typed() !== asked.typed) refresh();
  });
  document.addEventListener("htmx:afterRequest", () => setTimeout(() => (putBack = undefined)));

  // Arrow keys pick each move that they pass, so for them a menu stays open.
  function closeMenus() {
    const open = form.querySelectorAll(".menus details[open]");
    wasPickedByPointer = false;
    open.forEach((menu) => (menu.open = false));
    if (open.length) byId("send").scrollIntoView({ block: "end" });
  }

  // Until the server's preview comes, the button must not name the move that was picked before.
  form.addEventListener("change", ({ target, isTrusted }) => {
    if (target.name !== "choice") return;
    wasPickedByPointer = !isTrusted || !target.matches(":focus-visible");
    byId("play").querySelector(".with-script").textContent = target.dataset.button;
    form.querySelectorAll("#outcome .slip, #picked").forEach((part) => part.classList.add("outdated"));
  });

  // Sending. The server answers as it would with no script, and parts of its page are copied in.

  const ALWAYS_COPIED = ["composer-notices", "moves", "send", "prose-preview"];
  const COPIED_ONCE_POSTED = ["orders", "inbox-count", "post-as", "next-fight"];
  const PATIENCE_MS = 30_000;
  const NOT_SENT = "Not sent: the site cannot be reached. Your text is kept.";
  const ERRORS = { 404: "Not sent: this thread is gone, or you can no longer read it. Your text is kept.", 413: "Not sent: it is too long. Your text is kept." };
  const FAILED = "Not sent: the site has a problem just now. Your text is kept.";

  async function request(address, options) {
    const reply = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    return { reply, page: new DOMParser().parseFromString(await reply.text(), "text/html") };
  }

  function copyIn(page, ids) {
    const focused = document.activeElement.id;
    closeMenus();
    holdingStill(() => {
      for (const id of ids.filter((id) => byId(id) && page.getElementById(id))) {
        byId(id).replaceWith(page.getElementById(id));
        htmx.process(byId(id));
      }
      byId("messages").replaceChildren();
      byId("composer-notices").append(...page.getElementById("messages").children);
    });
    if (document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
    htmx.trigger(form, "htmx:afterSettle");
    if (Number(page.querySelector("[data-thread]").dataset.version) < version) refresh();
  }

  let isLeaving = false;
  addEventListener("pageshow", () => isLeaving && location.reload()); // by Back, to moves that are out of date

  function goTo(address) {
    const isThisPage = address.pathname + address.search === location.pathname + location.search;
    isLeaving = true;
    location.assign(address);
    if (isThisPage) location.reload();
  }

  async function showPosted(address, sent) {
    // Anything that was typed while it was on its way is the start of the next post.
    if (text.value.startsWith(sent)) text.value = text.value.slice(sent.length).trimStart();
    text.defaultValue = "";
    form.dispatchEvent(new Event("posted", { bubbles: true }));
    if (address.pathname !== location.pathname || !("lastPage" in posts.dataset)) return goTo(address);
    const [{ page } = {}] = await Promise.all([request(address).catch(() => ({})), fetchUpdates()]);
    if (page && !page.querySelector("form#composer")) return goTo(address);
    history.replaceState(null, "", address);
    if (page) copyIn(page, [...ALWAYS_COPIED, ...COPIED_ONCE_POSTED]);
    intended = undefined;
  }

  // A retry sends the very same form, which the server takes only once.
  function offerRetry(words, body, button, sent) {
    const retry = () => (text.value === sent ? send(body, button) : form.requestSubmit(byId(button.id)));
    const notice = Object.assign(document.createElement("p"), { id: "unsent", className: "notice error", role: "alert", textContent: `${words} ` });
    notice.append(Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: "Try again", onclick: retry }));
    byId("send").after(notice);
    notice.scrollIntoView({ block: "nearest" });
  }

  async function send(body, button) {
    if (isSending) return;
    const sent = text.value;
    form.ariaBusy = isSending = true;
    form.dispatchEvent(new Event("sending", { bubbles: true }));
    byId("unsent")?.remove();
    showTrouble();
    try {
      const { reply, page } = await request(form.action, { method: "POST", body, headers: { Prefer: "return=minimal" } });
      if (reply.status === 204) return await showPosted(new URL(reply.headers.get("Location"), location), sent);
      if (page.querySelector("form#composer")) {
        copyIn(page, ALWAYS_COPIED);
        return (form.querySelector(".errorlist") ?? byId("composer-notices")).scrollIntoView({ block: "nearest" });
      }
      const explanation = reply.status < 500 && page.querySelector("main h1 + p")?.textContent;
      offerRetry(ERRORS[reply.status] ?? (explanation || FAILED), body, button, sent);
    } catch {
      offerRetry(NOT_SENT, body, button, sent);
    } finally {
      if (!isLeaving) form.ariaBusy = isSending = false;
    }
  }

  // On the window, so that the draft's token has been added to the form first.
  addEventListener("submit", (event) => {
    if (event.target !== form || event.defaultPrevented) return;
    event.preventDefault();
    send(new URLSearchParams(new FormData(form, event.submitter)), event.submitter);
  });

  // The text box keeps the focus, and so a phone keeps its keyboard open.
  form.addEventListener("mousedown", (event) => {
    if (document.activeElement === text && event.target.closest("#send button")) event.preventDefault();
  });

  // Ctrl+Enter presses the button that stood out when the writing began. A turn that arrives
  // meanwhile must not turn a remark into an attack.
  let intended;
  const mainButton = () => [byId("play"), byId("say")].find(isShown);
  form.addEventListener("input", ({ target }) => {
    if (target === text) intended = text.value ? (intended ?? mainButton()?.id) : undefined;
    else intended = target.name === "choice" ? "play" : mainButton()?.id;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    if (event.repeat || (!text.value && !intended)) return;
    const button = intended ? byId(intended) : mainButton();
    if (isShown(button)) form.requestSubmit(button);
    else showTrouble(byId("send"), "The fight has moved on, so nothing was posted. Press the button that you mean.");
  });
}
