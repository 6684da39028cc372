// The buttons above a text box: tags, and adding a picture.
{
  const field = document.querySelector(".prose-field");
  const text = field.querySelector("textarea");
  const [file, alt] = field.querySelectorAll("#picture-tools input");
  const add = field.querySelector("#picture-tools button");
  const status = field.querySelector("#picture-tools [role=status]");

  // Typed rather than set, so that the browser's own Undo takes it back.
  const write = (words) => {
    text.focus();
    if (document.execCommand("insertText", false, words)) return;
    text.setRangeText(words, text.selectionStart, text.selectionEnd, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  };

  const wrap = ({ tag, eachLine }) => {
    const { selectionStart: start, selectionEnd: end } = text;
    const lead = `[${tag}]${eachLine ? `\n${eachLine}` : ""}`;
    const inner = text.value.slice(start, end).replaceAll("\n", `\n${eachLine ?? ""}`);
    write(`${lead}${inner}${eachLine ? "\n" : ""}[/${tag.split("=")[0]}]`);
    text.setSelectionRange(start + lead.length, start + lead.length + inner.length);
  };

  const show = (id, isShown) => {
    document.getElementById(id).hidden = !isShown;
    field.querySelector(`[data-opens=${id}]`).ariaExpanded = isShown;
  };

  field.addEventListener("click", (event) => {
    const tool = event.target.closest("[data-tag], [data-opens]")?.dataset;
    if (!tool) return;
    event.preventDefault();
    if (tool.tag) wrap(tool);
    else show(tool.opens, document.getElementById(tool.opens).hidden);
  });

  // A word processor puts a picture of the words beside the words themselves.
  text.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData.files[0]?.type.startsWith("image/") || clipboardData.getData("text")) return;
    file.files = clipboardData.files;
    show("picture-tools", true);
    alt.focus();
  });

  const upload = async () => {
    if (!file.files[0]) return "Choose a picture first.";
    if (file.validationMessage) return file.validationMessage;
    if (!alt.value.trim()) return "Say what it shows, for readers who cannot see it.";
    const body = new FormData();
    body.set("csrfmiddlewaretoken", text.form.elements.csrfmiddlewaretoken.value);
    body.set("picture", file.files[0]);
    body.set("alt", alt.value);
    status.textContent = "Sending the picture…";
    const address = field.querySelector("a[data-opens]").href;
    const reply = await fetch(address, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
    if (!reply?.ok) return reply?.status === 403 ? REFUSED : OFFLINE;
    const { tag, error } = await reply.json();
    if (error) return error;
    file.value = alt.value = "";
    show("picture-tools", false);
    text.selectionStart = text.selectionEnd;
    write(`${/(^|\n)$/.test(text.value.slice(0, text.selectionStart)) ? "" : "\n"}${tag}\n`);
    return "";
  };

  add.addEventListener("click", async () => {
    add.disabled = true;
    status.textContent = await upload().finally(() => (add.disabled = false));
  });

  alt.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or it would send the post
    add.click();
  });

  // A picture that has been chosen but not added would be lost without a word.
  text.form.addEventListener("submit", (event) => {
    if (!file.files[0] || document.getElementById("picture-tools").hidden) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    status.textContent = "Your picture is not in the text yet. Press Add it, or press Picture to go without.";
    add.focus();
  }, true);
}
