// Keeps what is being written in this browser, until the server says that it has it.

const draftKey = (path) => `draft:${document.documentElement.dataset.player}:${path}`;
const savedPath = document.cookie.match(/(?:^|; )saved=([^;]+)/)?.[1];
if (savedPath) {
  localStorage.removeItem(draftKey(decodeURIComponent(savedPath)));
  document.cookie = "saved=; max-age=0; path=/";
}

const draftBox = document.querySelector("textarea[name=text]");
if (draftBox) {
  const key = draftKey(location.pathname);
  const draft = localStorage.getItem(key);
  const isQuoting = new URLSearchParams(location.search).has("quote");
  const wasHandedBack = document.querySelector(".notice.error[role=alert], .errorlist");
  if (draft && !wasHandedBack) {
    const quotation = isQuoting && !draft.includes(draftBox.value.trim()) ? `\n${draftBox.value}` : "";
    draftBox.value = draft + quotation;
  }
  const keep = () => (draftBox.value ? localStorage.setItem(key, draftBox.value) : localStorage.removeItem(key));
  draftBox.addEventListener("input", keep);
  if (isQuoting) keep();
}
