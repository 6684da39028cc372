// Keeps what is typed into a form in this browser, until the server says that it has it.
//
// A draft is what differs from the form as it was served, and is stored under a token that is new
// at each edit. So tabs never write over each other, and the server, which is sent the token, takes
// one version once, from whichever tab or page it comes.

async function wasPosted(token) {
  const reply = await fetch(`/drafts/${token}.json`).catch(() => null);
  return Boolean(reply?.ok && (await reply.json()).posted);
}

(() => {
  const { player: signedIn, handedBack } = document.currentScript.dataset;
  const isHandedBack = handedBack !== undefined; // the form already holds what was sent
  const player = signedIn || sessionStorage.player; // a sign-in can run out in mid-sentence
  const mine = `draft:${player}:`;
  const here = `${mine}${location.pathname}:`;
  const RECENTLY_MS = 10 * 60_000;
  const NARRATORS = "0"; // among those whispered to

  // The store

  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const keysFrom = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  const tokenOf = (draft) => draft.key.split(":").pop();
  const textOf = ({ values: { whisper, ...written } }) => Object.values(written).flat().join(" ");
  const isWhisper = (values) => Boolean(values.whisper?.length);
  const load = (prefix) => keysFrom(prefix).map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.at - a.at);
  const remove = (draft) => draft && localStorage.removeItem(draft.key);
  const save = (draft) => localStorage.setItem(draft.key, JSON.stringify(draft));

  const departed = document.cookie.match(/(?:^|; )departed=(\d+)/)?.[1];
  if (departed) {
    keysFrom(`draft:${departed}:`).forEach((key) => localStorage.removeItem(key));
    document.cookie = "departed=; max-age=0; path=/";
  }
  if (!player) return;
  if (signedIn) localStorage.player = sessionStorage.player = signedIn;

  // Converts drafts in format 1: bare text, stored under the page's path alone.
  for (const old of keysFrom(mine).filter((key) => key.endsWith("/"))) {
    const text = localStorage[old];
    localStorage.removeItem(old);
    save({ key: `${old}:${newToken()}`, values: { text: [text] }, at: Date.now() });
  }

  async function forgetPosted() {
    const inDoubt = load(mine).filter(({ key, sent }) => sent && (key.startsWith(here) || Date.now() - sent < RECENTLY_MS));
    const answers = await Promise.all(inDoubt.map(tokenOf).map(wasPosted));
    const posted = inDoubt.filter((_, place) => answers[place]);
    posted.forEach(remove);
    return posted;
  }

  // Signing in again, in any tab, outdates the CSRF token that this page was served with.
  function csrfToken() {
    return localStorage.player === player && document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  }
  document.addEventListener("submit", ({ target }) => {
    const field = target.elements.csrfmiddlewaretoken;
    if (field && csrfToken()) field.value = csrfToken();
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb === "post" && csrfToken()) detail.parameters.csrfmiddlewaretoken = csrfToken();
  });

  // The form

  const form = [...document.querySelectorAll("form[method=post]:has([data-draft])")].pop();
  if (!form) return void forgetPosted().then(showStranded);

  // A thread can be locked or closed while a player is writing in it.
  function showStranded() {
    for (const { values } of signedIn ? load(here) : []) {
      const label = Object.assign(document.createElement("label"), { textContent: "Your unsent draft, to copy" });
      label.append(Object.assign(document.createElement("textarea"), { readOnly: true, value: values.text?.[0] ?? "" }));
      document.querySelector("p#composer")?.after(label);
    }
  }

  form.autocomplete = "off"; // or Back would fill it in too, with what has been posted

  // The composer's moves are refreshed, and belong to one position, so all but their prose is kept apart.
  const isKept = (control) => control.matches("[data-draft], :not(#moves *, button, fieldset, [type=hidden], [type=file], [type=submit])");
  const controls = () => [...form.elements].filter((control) => control.name && isKept(control));
  const isTicked = (control) => control.matches("[type=checkbox], [type=radio]");

  function valuesOf(control, asServed) {
    if (isTicked(control)) return (asServed ? control.defaultChecked : control.checked) ? [control.value] : [];
    if (!control.options) return [asServed ? control.defaultValue : control.value];
    const picked = [...control.options].filter((option) => (asServed ? option.defaultSelected : option.selected));
    return (picked.length || control.multiple ? picked : [...control.options].slice(0, 1)).map((option) => option.value);
  }

  function read(asServed, among = controls()) {
    const values = {};
    for (const control of among) (values[control.name] ??= []).push(...valuesOf(control, asServed));
    return values;
  }

  function set(control, value) {
    if (isTicked(control)) control.checked = value.includes(control.value);
    else if (control.options) [...control.options].forEach((option) => (option.selected = value.includes(option.value)));
    else control.value = value[0];
  }

  function fill(values) {
    const wanted = { ...read(true), ...values };
    for (const control of controls()) {
      set(control, wanted[control.name]);
      if (values[control.name]?.length) control.closest("details")?.setAttribute("open", "");
    }
    // For whatever counts or previews the form.
    controls().forEach((control) => control.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "filled" })));
  }

  const moveControls = () => [...form.querySelectorAll(".pick, .typed:not([type=hidden])")];
  const pickedMove = () => (form.elements.seen ? { seen: form.elements.seen.value, values: read(false, moveControls()) } : draft?.move);

  // Prose must not come back under another move. Returns what the writer should be told.
  function pickAgain(move) {
    if (!move?.values.choice?.length || !form.elements.seen) return "";
    const isCurrent = move.seen === form.elements.seen.value;
    for (const control of moveControls()) {
      if (control.name === "choice" || (isCurrent && move.values[control.name])) set(control, move.values[control.name]);
    }
    const choice = form.querySelector("[name=choice]:checked:enabled");
    choice?.dispatchEvent(new Event("change", { bubbles: true }));
    if (!choice) document.getElementById("outcome")?.replaceChildren();
    return isCurrent && choice ? "" : " The fight has moved on since, so look at your move again.";
  }

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const served = () => JSON.stringify({ ...read(true, controls().filter((control) => !control.closest("#moves"))), ...(form.elements.whisper && { whisper: [] }) });

  let draft; // what the form holds now
  let borrowed; // a draft from another tab or visit, which this one began from

  function hold(version) {
    draft = version;
    sessionStorage[here] = version?.key;
  }

  // Most of it is still there, so the new version makes the old one needless.
  function carriesOn(old, text) {
    const samples = Array.from({ length: 20 }, (_, n) => old.substr((n * old.length) / 20, 8));
    return samples.filter((sample) => text.includes(sample)).length >= 12;
  }

  function keep() {
    const [now, before] = [read(false), read(true)];
    // Who will read it is always kept, since the next page may be served with other readers.
    const isChanged = (name) => name === "whisper" || !same(now[name], before[name]) || (isHandedBack && name in (draft?.values ?? {}));
    const changed = Object.fromEntries(Object.entries(now).filter(([name]) => isChanged(name)));
    const values = isHandedBack ? { ...draft?.values, ...changed } : changed; // a refusal may show fewer fields
    const move = pickedMove();
    if (same(values, draft?.values ?? {}) && (!draft || same(move, draft.move))) return;
    const next = { key: here + newToken(), values, move, at: Date.now(), base: isHandedBack ? draft?.base : served() };
    const { persona, whisper, ...written } = values; // these, with nothing to say, are no draft
    const carriesBorrowedOn = borrowed && carriesOn(textOf(borrowed), textOf(next));
    next.grewFrom = carriesBorrowedOn ? [tokenOf(borrowed), ...(borrowed.grewFrom ?? [])].slice(0, 20) : borrowed ? [] : draft?.grewFrom;
    const isEmpty = isHandedBack ? !textOf(next).trim() : same(written, {});
    try {
      if (!isEmpty) save(next);
    } catch {
      return say("This browser has no room to keep a draft, so do not leave this page.");
    }
    if (draft !== borrowed) remove(draft);
    hold(isEmpty ? undefined : next);
    if (carriesBorrowedOn) {
      borrowed.isSetAside ||= borrowed.key in localStorage;
      remove(borrowed);
    } else if (borrowed?.isSetAside) {
      save({ ...borrowed, isSetAside: undefined });
    }
  }

  // What the writer is told

  const notes = Object.assign(document.createElement("div"), { className: "drafts", role: "status" });
  const prose = form.querySelector("#moves ~ .field") ?? form.querySelector(".field, fieldset");
  prose.before(notes);

  function note(words, actions = {}) {
    const line = Object.assign(document.createElement("p"), { className: "notice" });
    line.append(Object.assign(document.createElement("span"), { textContent: words }));
    for (const [textContent, onclick] of Object.entries(actions)) {
      line.append(Object.assign(document.createElement("button"), { type: "button", className: "small button", textContent, onclick }), " ");
    }
    return line;
  }

  const kindOf = (version) => (isWhisper(version.values) ? "whisper" : "draft");
  const when = (version) => new Date(version.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

  function say(words, actions) {
    const others = signedIn ? load(here).filter(({ key }) => key !== draft?.key) : [];
    const offers = others.map((other) => {
      const start = textOf(other).slice(0, 80) + (textOf(other).length > 80 ? "…" : "");
      return note(`You have an unsent ${kindOf(other)} from ${when(other)}: “${start}”`, { "Use it": () => restore(other), "Discard it": () => discard(other) });
    });
    notes.replaceChildren(...(words ? [note(words, actions)] : []), ...offers);
  }

  function restore(version) {
    borrowed = version.key === sessionStorage[here] ? undefined : version;
    hold(version);
    const recipients = version.values.whisper ?? [];
    fill({ ...version.values, whisper: recipients.length ? [NARRATORS, ...recipients] : [] });
    const areAllThere = recipients.every((id) => form.querySelector(`[name=whisper][value="${id}"]`));
    const why = form.elements.whisper ? "Someone it was for has left or now narrates" : "Nothing can be whispered here now";
    const warning = areAllThere ? "" : ` ${why}, so check who will read it.`;
    say(`This is your unsent ${kindOf(version)} from ${when(version)}.${warning}${pickAgain(version.move)}`, { "Discard it": () => discard(draft) });
  }

  function empty() {
    hold((borrowed = undefined));
    fill({});
    if (isHandedBack) controls().filter((control) => control.matches("textarea")).forEach((box) => (box.value = ""));
  }

  function discard(version) {
    remove(version);
    if (version === draft) empty();
    say(version && "The draft is discarded.", { Undo: () => (save(version), restore(version)) });
  }

  // A quotation is added once, and is then part of the draft like anything typed.
  function takeQuotation() {
    const address = new URL(location);
    if (isHandedBack || !address.searchParams.has("quote")) return "";
    if (isWhisper(read(true))) address.searchParams.set("reply", address.searchParams.get("quote"));
    address.searchParams.delete("quote");
    history.replaceState(history.state, "", address);
    const quotation = form.elements.text.defaultValue;
    form.elements.text.defaultValue = "";
    return quotation;
  }

  async function begin() {
    const quotation = takeQuotation();
    if (isHandedBack) hold(load(here).find(({ key }) => key === sessionStorage[here]));
    keep(); // whatever was typed while this script was on its way
    const hasJustPosted = (await forgetPosted()).some(({ key }) => key === sessionStorage[here]);
    if (isHandedBack) return;
    const before = read(true);
    load(here).filter(({ values: { whisper, ...written } }) => Object.keys(written).every((name) => same(written[name], before[name]))).forEach(remove);
    // One written before the saved text last changed is only offered.
    const fitting = load(here).filter(({ base }) => (base ? base === served() : !form.elements.text?.defaultValue));
    // So is one for other readers, when this is the reply to a whisper.
    const suiting = fitting.filter(({ values }) => !isWhisper(before) || same(values.whisper, before.whisper));
    const best = suiting.find(({ key }) => key === sessionStorage[here]) ?? suiting[0];
    if (best && !draft && !hasJustPosted) restore(best);
    else say();
    if (quotation) {
      form.elements.text.value = [form.elements.text.value, quotation].filter(Boolean).join("\n");
      keep();
    }
  }

  async function emptyIfPosted() {
    const held = draft;
    if (!held || !(await wasPosted(tokenOf(held)))) return false;
    remove(held);
    if (held === draft) {
      empty();
      say("That draft has been posted.");
    }
    return true;
  }

  // Another tab has removed this one's draft: it posted it, wrote on from it, or discarded it.
  async function whenTakenAway() {
    const isCarriedOn = load(here).some((other) => carriesOn(textOf(draft), textOf(other)));
    if (isCarriedOn) return say("Another tab has a newer version of this draft.");
    if (!(await emptyIfPosted()) && draft && draft !== borrowed) save(draft);
  }

  form.addEventListener("input", ({ detail }) => detail === "filled" || keep());
  document.addEventListener("submit", ({ target }) => {
    target.querySelectorAll("[name=draft], [name=earlier_draft]").forEach((field) => field.remove());
    if (!draft || !target.querySelector("[data-draft]")) return;
    const send = (name, value) => target.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    send("draft", tokenOf(draft));
    draft.grewFrom?.forEach((token) => send("earlier_draft", token));
    save(Object.assign(draft, { sent: Date.now() }));
  });
  form.addEventListener("posted", () => {
    remove(draft);
    hold((borrowed = undefined));
    keep();
    say();
  });
  document.addEventListener("DOMContentLoaded", begin);
  addEventListener("pageshow", ({ persisted }) => persisted && emptyIfPosted());
  document.addEventListener("visibilitychange", () => document.hidden || emptyIfPosted());
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (newValue || !draft || !key?.startsWith(here)) return;
    if (key === draft.key) whenTakenAway();
    else if (JSON.parse(oldValue).sent) emptyIfPosted(); // it may have grown from this one
  });
})();
