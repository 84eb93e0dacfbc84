// Works out what a palette key types, and where Tab goes. See palette.py for the keys.
export const SLOT = "□";
const SELECTION = "■";
const OPERAND_END = /[\p{L}\p{N}\p{M})\]}|!'∞∂∇□]\s*$/u;
const ONE_OPERAND = /^(\p{L}|[\d.]+|\\[a-zA-Z]+|□|\([^()]*\))$/u;
const DELIMITER = /(?<!\\)\$\$?|\\[()[\]]/g;

/** Tells how a formula is read after `before`: as "plain", as "latex", or as "words". */
function notationAt(text, before) {
  if (!text.match(DELIMITER)) return /[\\{}]/.test(text) ? "latex" : "plain";
  return (before.match(DELIMITER) ?? []).length % 2 ? "latex" : "words";
}

/** Returns what a key puts in place of the text from `start` to `end`. */
export function typedBy(key, text, start, end) {
  const before = text.slice(0, start);
  const notation = notationAt(text, before);
  const template = notation === "plain" ? key.plain : key.latexKey;
  let selected = text.slice(start, end);
  if (template.startsWith(SELECTION)) {
    // A power or an index belongs to the whole selection, or else to what stands before it.
    if (selected && !ONE_OPERAND.test(selected)) selected = `(${selected})`;
    if (!selected && (notation === "words" || !OPERAND_END.test(before))) selected = SLOT;
  } else {
    selected ||= SLOT;
  }
  const typed = template.replace(SELECTION, () => selected);
  if (notation === "words") return `$${typed}$`;
  // A space keeps two names apart, as in `a sqrt(x)`.
  const touches = (left, right) => (/\p{L}$/u.test(left) && /^\p{L}/u.test(right) ? " " : "");
  const opening = template.startsWith(SELECTION) ? "" : touches(before, typed);
  return opening + typed + touches(typed, text.slice(end));
}

/** Returns the range that Tab selects after the caret, or null if Tab should leave the box. */
export function nextStop(text, caret) {
  const slot = text.indexOf(SLOT, caret);
  const [opener, closer] = bracketsAround(text, caret);
  const endsScript = /[_^]/.test(text.charAt(opener - 1)) && !/^( |[_^]?[({])□/.test(text.slice(closer + 1));
  // Typing often goes on after a power, so its end comes before any later slot.
  if (closer >= 0 && (slot < 0 || (endsScript && closer < slot))) return [closer + 1, closer + 1];
  return slot < 0 ? null : [slot, slot + 1];
}

export function previousStop(text, caret) {
  const slot = text.slice(0, caret).lastIndexOf(SLOT);
  return slot < 0 ? null : [slot, slot + 1];
}

/** Returns the positions of the innermost brackets around the caret, or -1 for both. */
function bracketsAround(text, caret) {
  const open = [];
  for (const { 0: sign, index } of text.matchAll(/\\.|[(){}]/g)) {
    if (sign === "(" || sign === "{") open.push(index);
    if (sign !== ")" && sign !== "}") continue;
    const opener = open.pop();
    if (opener < caret && caret <= index) return [opener, index];
  }
  return [-1, -1];
}
