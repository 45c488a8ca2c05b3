// Span arithmetic. Spans in the browser count UTF-16 code units; the server's count code points.

export const convertToCodePoints = (text, span) => span.map((offset) => [...text.slice(0, offset)].length);

export function convertToCodeUnits(text, spans) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return spans.map((span) => span.map((offset) => offsets[offset]));
}

export const spansOverlap = (span1, span2) => span1[0] < span2[1] && span2[0] < span1[1];
export const shiftSpan = (span, distance) => span.map((offset) => offset + distance);

const isWordCharacter = (text, offset) => /[\p{L}\p{M}\p{N}]/u.test(text[offset] ?? "");
const isInsideWord = (text, offset) => isWordCharacter(text, offset - 1) && isWordCharacter(text, offset);

/** Trim the whitespace of a span and widen it to whole words. Return null if it is blank. */
export function alignSpan(text, [start, end]) {
  const phrase = text.slice(start, end);
  if (!phrase.trim()) return null;
  start = end - phrase.trimStart().length;
  end = start + phrase.trim().length;
  while (isInsideWord(text, start)) start--;
  while (isInsideWord(text, end)) end++;
  return [start, end];
}

/** Return the spans at which `phrase` occurs as whole words, in any letter case. */
export function findOccurrences(text, phrase) {
  return [...text.matchAll(new RegExp(RegExp.escape(phrase), "gi"))]
    .map((match) => [match.index, match.index + match[0].length])
    .filter((span) => !span.some((offset) => isInsideWord(text, offset)));
}

/**
 * Return the shortest edit that replaces `[start, oldEnd)` of `oldText` with `[start, newEnd)` of
 * `newText`. Among equally short ones, it ends nearest to `caret`, an offset in `newText`.
 */
export function computeEdit(oldText, newText, caret = newText.length) {
  let [start, oldEnd, newEnd] = [0, oldText.length, newText.length];
  const trimSuffix = (minEnd) => {
    while (oldEnd > start && newEnd > minEnd && oldText[oldEnd - 1] === newText[newEnd - 1]) {
      oldEnd--;
      newEnd--;
    }
  };
  trimSuffix(caret);
  while (start < Math.min(oldEnd, newEnd) && oldText[start] === newText[start]) start++;
  trimSuffix(start);
  return { oldText, newText, start, oldEnd, newEnd };
}

/** Map a span that `edit` does not change. Return null for any other. */
export function mapUnchangedSpan(span, { start, oldEnd, newEnd }) {
  if (span[1] <= start) return span;
  return span[0] >= oldEnd ? shiftSpan(span, newEnd - oldEnd) : null;
}

/** Map a span to the same words after `edit`, or else to what remains of them, or to null. */
export function mapSpan(span, edit) {
  const { newText, start, oldEnd, newEnd } = edit;
  const mappedEnd = span[1] + newEnd - oldEnd;
  let newSpan = mapUnchangedSpan(span, edit);
  if (span[0] <= start && oldEnd <= span[1]) newSpan ??= [span[0], mappedEnd];
  newSpan ??= findMovedSpan(span, edit);
  if (span[0] < start) newSpan ??= [span[0], start];
  if (span[1] > oldEnd) newSpan ??= [newEnd, mappedEnd];
  return newSpan && alignSpan(newText, newSpan);
}

/** Map the nth occurrence of a phrase in the edited range to its nth occurrence after `edit`. */
function findMovedSpan(span, { oldText, newText, start, oldEnd, newEnd }) {
  const findInRange = (text, end) =>
    findOccurrences(text, oldText.slice(...span)).filter((other) => spansOverlap(other, [start, end]));
  const index = findInRange(oldText, oldEnd).findIndex((other) => other[0] === span[0]);
  const newSpans = findInRange(newText, newEnd);
  return newSpans[index] ?? newSpans.at(-1) ?? null;
}
