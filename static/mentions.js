// Suggests players' names after an @, as buttons under the text box.
{
  const box = document.querySelector(".prose-field textarea");
  const list = document.getElementById("mentions");
  const thread = location.pathname.match(/^\/threads\/(\d+)\//)?.[1] ?? "";
  const typedName = () => box.value.slice(0, box.selectionEnd).slice(-80).match(/(?:^|[\s([\]"“*]|@[^\s@]+\/)@([^\s@/[\],:;!?]{0,30})$/)?.[1];
  let timer;

  function complete(name) {
    const typed = typedName();
    if (typed !== undefined) box.setSelectionRange(box.selectionEnd - typed.length, box.selectionEnd);
    writeInto(box, `${typed === undefined ? "@" : ""}${name} `);
  }

  async function suggest() {
    const q = typedName();
    const reply = q !== undefined && (await fetch(`${list.dataset.url}?${new URLSearchParams({ q, thread })}`).catch(() => null));
    const { names } = reply?.ok && !reply.redirected ? await reply.json() : { names: [] };
    if (q !== typedName()) return; // a later keystroke has its own request
    const button = (name) => Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: `@${name}`, onclick: () => complete(name) });
    list.replaceChildren(...names.filter((name) => name !== q).map(button));
  }

  box.addEventListener("input", ({ isTrusted }) => {
    clearTimeout(timer);
    if (typedName() === undefined) list.replaceChildren();
    else if (isTrusted) timer = setTimeout(suggest, 150);
  });
  box.addEventListener("keydown", ({ key }) => key === "Escape" && list.replaceChildren());
}
