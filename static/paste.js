// Turns what is pasted from a word processor or a web page into BBCode.
{
  const box = document.querySelector(".prose-field textarea");
  const SKIPPED = "head, script, style, template, svg, [data-style*='mso-list:ignore' i]";
  const INLINE = {
    b: ["b, strong, h1, h2, h3, h4, h5, h6", /font-weight:\s*(bold|[6-9]00)/, /font-weight:\s*(normal|[1-5]00)/],
    i: ["i, em, cite", /font-style:\s*italic/, /font-style:\s*normal/],
    u: ["u, ins", /text-decoration[^;]*underline/],
    s: ["s, del, strike", /text-decoration[^;]*line-through/],
    sub: ["sub", /vertical-align:\s*sub/],
    sup: ["sup", /vertical-align:\s*super/],
  };
  const BLOCKS = { TABLE: "table", UL: "list", OL: "list=1", BLOCKQUOTE: "quote" };
  const [LINE, PARAGRAPH] = ["\u0001", "\u0002"]; // breaks that merge with those beside them
  const styleOf = (element) => (element.getAttribute("data-style") ?? "").toLowerCase();
  const tagged = (tag, inner) => `[${tag}]${inner}[/${tag.split("=")[0]}]`;
  const trimmed = (text) => text.replace(/^[\s\u0001\u0002]+|[\s\u0001\u0002]+$/g, "");

  function stylesOf(element, outer) {
    const style = styleOf(element);
    const applies = ([tag, [selector, on, off]]) => !off?.test(style) && (outer.includes(tag) || element.matches(selector) || on.test(style));
    // A link's underline is only its look.
    return Object.entries(INLINE).filter(applies).map(([tag]) => tag).filter((tag) => tag !== "u" || !element.closest("a"));
  }

  // Styles are put on each run of text, so that none crosses a block.
  function convert(node, styles = []) {
    if (node.nodeType === Node.TEXT_NODE) {
      const [, before, words, after] = node.data.replace(/[ \t\r\n]+/g, " ").match(/^( ?)(.*?)( ?)$/s);
      return before + (words.trim() ? styles.reduceRight((inner, tag) => tagged(tag, inner), words) : words) + after;
    }
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(SKIPPED)) return "";
    const name = node.nodeName;
    if (name === "BR") return "\n";
    if (name === "HR") return `${LINE}[hr]${LINE}`;
    if (name === "PRE") return LINE + tagged("code", node.textContent) + LINE;
    const inner = [...node.childNodes].map((child) => convert(child, stylesOf(node, styles))).join("");
    const address = name === "A" && node.getAttribute("href")?.match(/^https?:\/\/\S+$/i)?.[0];
    if (address && trimmed(inner)) return trimmed(inner) === address ? inner : tagged(`url=${address.replace(/[[\]"]/g, encodeURIComponent)}`, inner);
    if (name in BLOCKS) return LINE + tagged(BLOCKS[name], `\n${trimmed(inner)}\n`) + LINE;
    if (name === "TD" || name === "TH") return tagged(name.toLowerCase(), trimmed(inner));
    if (name === "TR") return LINE + tagged("tr", trimmed(inner).replace(/] +\[t/g, "][t")) + LINE;
    if (name === "LI") return `${LINE}[*]${trimmed(inner)}${LINE}`;
    if (/mso-list:\s*l\d/.test(styleOf(node))) return wordListItem(node, inner);
    // Google Docs makes each line a paragraph with no margin.
    if (/^(P|H\d)$/.test(name) && !/margin-bottom:\s*0/.test(styleOf(node))) return PARAGRAPH + inner + PARAGRAPH;
    return /^(P|H\d|DIV|DT|DD|SECTION|ARTICLE|CAPTION)$/.test(name) ? LINE + inner + LINE : inner;
  }

  // Word writes a list as paragraphs that each start with a marker.
  function wordListItem(paragraph, inner) {
    const marker = paragraph.querySelector("[data-style*='mso-list:ignore' i]")?.textContent ?? "";
    return LINE + tagged(/^\s*\w+[.)]/.test(marker) ? "list=1" : "list", `\n[*]${trimmed(inner)}\n`) + "\u0003" + LINE;
  }

  function asBBCode(html) {
    // The site's policy forbids inline styles, even in a document that is never shown.
    const inert = html.replace(/<style[^]*?<\/style>/gi, "").replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/\sstyle\s*=/i, " data-style="));
    return trimmed(convert(new DOMParser().parseFromString(inert, "text/html").body))
      .replace(/\[\/list]\u0003[\u0001 ]*\[list(=1)?]\n(?=[^\n]*\n\[\/list]\u0003)/g, "")
      .replaceAll("\u0003", "")
      .replace(/ ?[\u0001\u0002][\u0001\u0002 ]*/g, (breaks) => (breaks.includes(PARAGRAPH) ? "\n\n" : "\n"))
      .replace(/\n(?:\u00a0*\n){2,}(?![^[]*\[\/code])/g, "\n\n") // an empty paragraph is one blank line
      .replace(/\[\/(b|i|u|s)]( ?)\[\1]/g, "$2");
  }

  box.addEventListener("paste", (event) => {
    const [html, plain] = ["text/html", "text/plain"].map((type) => event.clipboardData.getData(type));
    const hasTags = (text) => /\[\/[a-z]+]/i.test(text);
    // Text that is already BBCode, or has no formatting, is pasted as it is, with its indents.
    const converted = html && !hasTags(plain) ? asBBCode(html) : "";
    if (!hasTags(converted)) return;
    event.preventDefault();
    writeInto(box, converted);
  });
}
