// Keeps the composer's button naming those who will read a whisper.
{
  const form = document.getElementById("composer");
  const [narrators, ...players] = form.querySelectorAll("[name=whisper]");

  const showReaders = () => {
    const names = players.filter((box) => box.checked).map((box) => box.labels[0].textContent.trim());
    const label = form.querySelector(".whispered .readers");
    if (label) label.textContent = `for ${new Intl.ListFormat("en-GB").format([...names, "the narrators"])}`;
  };

  // The narrators hear every whisper, so their box stays ticked while any other is. Unticking
  // one box therefore never turns a whisper to a player into a post for everybody.
  form.addEventListener("input", () => {
    if (players.some((box) => box.checked)) narrators.checked = true;
    showReaders();
  }, true);
  document.addEventListener("htmx:afterSettle", showReaders);
  showReaders();
}
