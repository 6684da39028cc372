// The buttons above a text box: tags, and adding a picture.

// Typed rather than set, so that the browser's own Undo takes it back.
function writeInto(box, words) {
  box.focus();
  if (document.execCommand("insertText", false, words)) return;
  box.setRangeText(words, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

{
  const field = document.querySelector(".prose-field");
  const text = field.querySelector("textarea");
  const [file, alt] = field.querySelectorAll("#picture-tools input");
  const add = field.querySelector("#picture-tools button");
  const status = field.querySelector("#picture-tools [role=status]");

  const write = (words) => writeInto(text, words);

  const wrap = ({ tag, eachLine }) => {
    const { selectionStart: start, selectionEnd: end, value } = text;
    const chosen = value.slice(start, end);
    const needsAddress = tag === "url" && !/^\S+\.\S+$/.test(chosen);
    const lead = needsAddress ? "[url=https://]" : `[${tag}]${eachLine ? `\n${eachLine}` : ""}`;
    const close = `${eachLine ? "\n" : ""}[/${tag.split("=")[0]}]`;
    if (chosen && value.endsWith(lead, start) && value.startsWith(close, end)) {
      text.setSelectionRange(start - lead.length, end + close.length); // a second tap undoes it
      write(chosen);
      return text.setSelectionRange(start - lead.length, end - lead.length);
    }
    const inner = chosen.replaceAll("\n", `\n${eachLine ?? ""}`) || (needsAddress ? "this link" : "");
    write(lead + inner + close);
    if (needsAddress) text.setSelectionRange(start + "[url=".length, start + lead.length - 1);
    else text.setSelectionRange(start + lead.length, start + lead.length + inner.length);
  };

  // Selected lines become its rows, split at tabs or bars. The first row is the heading.
  const addTable = () => {
    const { selectionStart: start, selectionEnd: end, value } = text;
    const lines = (value.slice(start, end).trim() || "Heading|Heading\nCell|Cell").split(/\n+/);
    const cellsOf = (line) => line.replace(/^ *\||\| *$/g, "").split(/[\t|]/).map((cell) => cell.trim());
    const row = (line, at) => cellsOf(line).map((cell) => (at ? `[td]${cell}[/td]` : `[th]${cell}[/th]`)).join("");
    write(`[table]\n${lines.map((line, at) => `[tr]${row(line, at)}[/tr]\n`).join("")}[/table]`);
    const first = start + "[table]\n[tr][th]".length;
    if (start === end) text.setSelectionRange(first, first + "Heading".length);
  };

  text.addEventListener("keydown", (event) => {
    const tag = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || !["b", "i"].includes(tag)) return;
    event.preventDefault();
    const { selectionStart: start, selectionEnd: end, value } = text;
    const close = `[/${tag}]`;
    // As in a word processor, pressing it again after typing goes on in plain text.
    if (start === end && value.startsWith(close, end)) text.setSelectionRange(end + close.length, end + close.length);
    else wrap({ tag });
  });

  const show = (id, isShown) => {
    document.getElementById(id).hidden = !isShown;
    field.querySelector(`[data-opens=${id}]`).ariaExpanded = isShown;
    if (id !== "picture-tools" || isShown) return;
    file.value = status.textContent = "";
    file.setCustomValidity("");
  };

  field.addEventListener("click", (event) => {
    const tool = event.target.closest("[data-tag], [data-opens]")?.dataset;
    if (!tool) return;
    event.preventDefault();
    if (tool.tag === "table") addTable();
    else if (tool.tag) wrap(tool);
    else show(tool.opens, document.getElementById(tool.opens).hidden);
  });

  const preview = document.getElementById("prose-preview");
  preview.addEventListener("htmx:afterSettle", () => setTimeout(() => preview.scrollIntoView({ block: "nearest" })));
  text.addEventListener("input", () => preview.querySelector(".previewed")?.classList.add("outdated"));

  // A word processor puts a picture of the words beside the words themselves.
  text.addEventListener("paste", ({ clipboardData }) => {
    if (!clipboardData.files[0]?.type.startsWith("image/") || clipboardData.getData("text")) return;
    file.files = clipboardData.files;
    show("picture-tools", true);
    alt.focus();
  });

  let wasHeldBack = false; // the form was sent during an upload
  const upload = async () => {
    if (!file.files[0]) return "Choose a picture first.";
    if (file.validationMessage) return file.validationMessage;
    if (!alt.value.trim()) return "Say what it shows, for readers who cannot see it.";
    const body = new FormData();
    for (const token of ["csrfmiddlewaretoken", "once"]) body.set(token, text.form.elements[token].value);
    body.set("picture", file.files[0]);
    body.set("alt", alt.value);
    status.textContent = "Sending the picture…";
    const address = field.querySelector("a[data-opens]").href;
    const reply = await fetch(address, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
    if (!reply?.ok) return reply?.status === 403 ? REFUSED : OFFLINE;
    const { tag, error } = await reply.json();
    if (error) return error;
    alt.value = "";
    show("picture-tools", false);
    // On a line of its own, after the one with the cursor. Someone who has typed on is not disturbed.
    const at = `${text.value}\n`.indexOf("\n", text.selectionEnd);
    const line = /(^|\n)$/.test(text.value.slice(0, at)) ? `${tag}\n` : `\n${tag}\n`;
    text.setRangeText(line, at, at, document.activeElement === text ? "preserve" : "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
    text.focus();
    if (wasHeldBack) showTrouble(field, "Your picture is now in the text. Nothing has been posted yet.");
    wasHeldBack = false;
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
    if (!file.files[0]) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    wasHeldBack = add.disabled;
    const advice = add.disabled ? "It is on its way." : "Press Add it, or press Picture to go without.";
    status.textContent = `Your picture is not in the text yet. ${advice}`;
    add.focus();
  }, true);
}
