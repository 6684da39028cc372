// The offline page stands in at the address that was asked for. It shows what drafts.js has kept.

document.getElementById("again").addEventListener("click", () => location.reload());
// A browser says that it is online before it is, and a server that comes back says nothing.
const reloadIfReached = () => fetch(location.href, { method: "HEAD" }).then((reply) => reply.status < 500 && location.reload(), () => {});
addEventListener("online", reloadIfReached);
setInterval(reloadIfReached, 5000);

const mine = `draft:${localStorage.reader}:`; // site.js forgets the reader when they sign out
const pathOf = ({ key }) => key.slice(mine.length, key.lastIndexOf(":"));
const isHere = (draft) => pathOf(draft) === location.pathname;
const drafts = Object.keys(localStorage).filter((key) => key.startsWith(mine) && !key.endsWith("/")).map((key) => JSON.parse(localStorage[key]));

for (const draft of drafts.sort((a, b) => isHere(b) - isHere(a) || b.at - a.at)) {
  const { persona, whisper, ...written } = draft.values;
  const shown = document.getElementById("draft").content.cloneNode(true);
  const when = new Date(draft.at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  Object.assign(shown.querySelector("a"), { href: pathOf(draft), textContent: isHere(draft) ? "On this page" : "On another page" });
  shown.querySelector("span").textContent = when;
  shown.querySelector("textarea").value = Object.values(written).flat().join("\n");
  document.getElementById("drafts").append(shown);
  document.getElementById("drafts").hidden = false;
}
