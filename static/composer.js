// Keeps the composer's moves current, and sends its form without loading a page.
// It uses what drafts.js, site.js, still.js and live.js declare at their top level.
{
  const form = document.getElementById("composer");
  const text = form.elements.text;
  const byId = (id) => document.getElementById(id);
  const isShown = (element) => Boolean(element?.offsetParent);
  const refocus = (id) => document.activeElement === document.body && byId(id)?.focus({ preventScroll: true });
  let isSending = false;

  // The moves are refreshed by the server, whose answer can be overtaken on a slow link.

  let putBack;
  let focusedId;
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
    focusedId = document.activeElement.id;
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    putBack?.();
    if (putBack) refocus(focusedId); // htmx cannot focus a move while its menu is still closed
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
  const COPIED_ONCE_POSTED = ["orders", "inbox-count", "next-fight"];
  const PATIENCE_MS = 30_000;
  const NOT_SENT = "Not sent: the site cannot be reached. Your text is kept.";
  const ERRORS = { 404: "Not sent: this thread is gone, or you can no longer read it. Your text is kept.", 413: "Not sent: it is too long. Your text is kept." };
  const SIGNED_OUT = "Not sent: you are signed out. Your text is kept.";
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
    refocus(focused);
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

  function tell(words, ...more) {
    const notice = Object.assign(document.createElement("p"), { id: "unsent", className: "notice", role: "alert" });
    notice.append(`${words} `, ...more);
    byId("unsent")?.remove();
    byId("send").after(notice);
    notice.scrollIntoView({ block: "nearest" });
  }

  // Anything that was typed while it was on its way is the start of the next post.
  function clearPosted({ body, sent }) {
    byId("unsent")?.remove();
    if (text.value.startsWith(sent)) text.value = text.value.slice(sent.length).trimStart();
    else tell("Your text was posted as it was before your last change. The changed text is still here.");
    text.defaultValue = "";
    if (body.has("play")) form.querySelectorAll("#moves [data-draft]").forEach((field) => (field.value = field.defaultValue = ""));
    intended = text.value ? "say" : undefined;
    const { persona } = form.elements;
    if (persona && body.has("say")) {
      const picked = persona.value;
      [...persona.options].forEach((option) => (option.defaultSelected = option.value === body.get("persona")));
      persona.value = picked;
    }
    form.dispatchEvent(new Event("posted", { bubbles: true }));
  }

  async function showPosted(address) {
    if (address.pathname !== location.pathname || !("lastPage" in posts.dataset)) return goTo(address);
    const [{ page } = {}] = await Promise.all([request(address).catch(() => ({})), fetchUpdates()]);
    if (page && !page.querySelector("form#composer")) return goTo(address);
    history.replaceState(null, "", address);
    if (page) copyIn(page, [...ALWAYS_COPIED, ...COPIED_ONCE_POSTED]);
    // As much of the thread as fits above the composer. After a move, its result matters more.
    const own = byId(address.hash.slice(1));
    (byId("unsent") ?? byId("send")).scrollIntoView({ block: "end" });
    const isOutOfSight = own?.getBoundingClientRect().bottom < parseInt(document.documentElement.style.scrollPaddingTop) + 80;
    if (own?.matches(".turn") && isOutOfSight) own.scrollIntoView();
  }

  // An attempt that got no answer, and may have been posted all the same.
  let inDoubt;
  form.addEventListener("input", ({ isTrusted }) => isTrusted && inDoubt && (inDoubt.isChanged = true));

  async function settleDoubt() {
    const attempt = inDoubt;
    if (!attempt?.body.has("draft") || !(await wasPosted(attempt.body.get("draft"))) || attempt !== inDoubt) return false;
    inDoubt = undefined;
    clearPosted(attempt);
    if (!byId("unsent")) tell("It had been posted after all.");
    return true;
  }
  document.body.addEventListener("thread:changed", () => isSending || settleDoubt());

  // An unchanged form is sent exactly as before, and the server takes it only once.
  function offerRetry(words, attempt, ...more) {
    const retry = () => (attempt.isChanged ? press(isShown(byId(attempt.buttonId)) ? attempt.buttonId : "say") : send(attempt));
    inDoubt = attempt;
    tell(words, ...more, Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: "Try again", onclick: retry }));
    byId("unsent").classList.add("error");
  }

  function showFailure({ reply, page }, attempt) {
    const signIn = page.querySelector(".you [href*=login]");
    if (signIn && reply.status < 500) {
      signIn.target = "_blank";
      return offerRetry(SIGNED_OUT, Object.assign(attempt, { isChanged: true }), signIn, " ");
    }
    const explanation = reply.status < 500 && page.querySelector("main h1 + p")?.textContent;
    offerRetry(ERRORS[reply.status] ?? (explanation || FAILED), attempt);
  }

  let isAnotherWaiting = false;
  async function send(attempt) {
    if (isSending) return;
    let isPosted = false;
    form.ariaBusy = isSending = true;
    form.dispatchEvent(new Event("sending", { bubbles: true }));
    showTrouble();
    try {
      if (inDoubt !== attempt && (await settleDoubt())) return void fetchUpdates();
      const answer = await request(form.action, { method: "POST", body: attempt.body, headers: { Prefer: "return=minimal" } });
      inDoubt = undefined;
      isPosted = answer.reply.status === 204;
      if (isPosted) {
        clearPosted(attempt);
        await showPosted(new URL(answer.reply.headers.get("Location"), location));
      } else if (answer.page.querySelector("form#composer")) {
        byId("unsent")?.remove();
        copyIn(answer.page, ALWAYS_COPIED);
        (form.querySelector(".errorlist") ?? byId("composer-notices")).scrollIntoView({ block: "nearest" });
      } else {
        showFailure(answer, attempt);
      }
    } catch {
      offerRetry(NOT_SENT, inDoubt?.isChanged ? inDoubt : attempt);
    } finally {
      if (!isLeaving) form.ariaBusy = isSending = false;
      if (isAnotherWaiting && isPosted && text.value && !byId("unsent") && !isLeaving) press("say");
      isAnotherWaiting = false;
    }
  }

  function press(id) {
    if (isShown(byId(id))) form.requestSubmit(byId(id));
    else tell(mainButton() ? "Nothing was posted. Press the button that you mean." : "Nothing can be posted here now. Your text is kept.");
  }

  // On the window, so that the draft's token has been added to the form first.
  addEventListener("submit", (event) => {
    if (event.target !== form || event.defaultPrevented) return;
    event.preventDefault();
    const { submitter } = event;
    if (isSending) isAnotherWaiting = submitter.id === "say" && Boolean(text.value);
    else send({ body: new URLSearchParams(new FormData(form, submitter)), buttonId: submitter.id, sent: text.value });
  });

  // The text box keeps the focus, and so a phone keeps its keyboard open.
  form.addEventListener("mousedown", (event) => {
    if (document.activeElement === text && event.target.closest("#send button")) event.preventDefault();
  });

  // Ctrl+Enter presses the button that stood out when the writing began. A turn that arrives
  // meanwhile must not turn a remark into an attack.
  let intended;
  const mainButton = () => [byId("play"), byId("say")].find(isShown);
  form.addEventListener("input", ({ target, isTrusted }) => {
    if (target === text && !text.value) intended = undefined;
    else if (!isTrusted) intended ??= text.value ? "unknown" : undefined; // a draft from an earlier visit
    else if (target === text) intended ??= mainButton()?.id;
    else if (target.closest("#moves")) intended = "play";
    else if (target.name && text.value) intended = "say";
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    if (event.repeat || (!text.value && intended !== "play")) return;
    const isKnown = intended && intended !== "unknown";
    press(isKnown ? intended : isShown(byId("play")) ? "" : "say");
  });
}
