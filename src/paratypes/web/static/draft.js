// The Rewrite view's immutable document, and the operations on it.
//
// A draft has `text`, `requests`, `run` and `sentences`.
// - A request is `{type, span}`. A null span means anywhere in the text.
// - A run is `{text, spans, results, failures}`, the rows of /view/generate for `text`. Drafts share
//   it, and it is filled as the rows arrive.
// - A sentence is `{index, span, choice}`: its index in the run, its current span, and the index of
//   the accepted rewrite, ORIGINAL if it is restored, or null.
import { computeEdit, findOccurrences, mapSpan, mapUnchangedSpan, shiftSpan, spansOverlap } from "./spans.js";

export const FREEZE_TYPE = "identity";
export const ORIGINAL = -1;

export const createDraft = (text = "", requests = []) => ({ text, requests, run: null, sentences: [] });
export const isFreeze = ({ type }) => type === FREEZE_TYPE;

/** Add `requests` that are not present yet. */
export function addRequests(draft, requests) {
  const entries = [...draft.requests, ...requests].map((request) => [`${request.type}${request.span}`, request]);
  return { ...draft, requests: [...new Map(entries).values()] };
}

/** Apply a user's edit. Only the sentences that it changes lose their rewrites. */
export function editText(draft, text, caret) {
  const edit = computeEdit(draft.text, text, caret);
  const requests = draft.requests.flatMap((request) => {
    const span = request.span && mapSpan(request.span, edit);
    return request.span && !span ? [] : [{ ...request, span }];
  });
  return addRequests({ ...draft, text, requests: [], sentences: mapSentences(draft.sentences, edit) }, requests);
}

function mapSentences(sentences, edit) {
  return sentences.flatMap((sentence) => {
    const span = mapUnchangedSpan(sentence.span, edit);
    return span ? [{ ...sentence, span }] : [];
  });
}

/** Attach `run`. The text may have been edited since the run was requested. */
export function attachRun(draft, run) {
  const sentences = run.spans.map((span, index) => ({ index, span, choice: null }));
  return { ...draft, run, sentences: mapSentences(sentences, computeEdit(run.text, draft.text)) };
}

export function getChoiceText({ run }, { index }, choice) {
  return choice === ORIGINAL ? run.text.slice(...run.spans[index]) : run.results[index].texts[choice];
}

/** Return the choice to display: the user's, or else the best rewrite that keeps every freeze. */
export function getShownChoice(draft, sentence) {
  const texts = draft.run.results[sentence.index]?.texts ?? [];
  return sentence.choice ?? texts.findIndex((_, choice) => !findBrokenFreeze(draft, sentence, choice));
}

/** Return a frozen phrase that `choice` would change. It was frozen after the run was requested. */
export function findBrokenFreeze(draft, sentence, choice) {
  const { mapFreeze } = prepareReplacement(draft, sentence, choice);
  const request = draft.requests.find((request) => isFreeze(request) && !mapFreeze(request.span));
  return request && draft.text.slice(...request.span);
}

/** Put `choice` in the text. The change requests for that sentence are complete, so they are removed. */
export function applyChoice(draft, sentence, choice) {
  const { edit, mapFreeze } = prepareReplacement(draft, sentence, choice);
  const requests = draft.requests.flatMap((request) => {
    const span = isFreeze(request) ? mapFreeze(request.span) : request.span && mapUnchangedSpan(request.span, edit);
    return span || (!request.span && choice === ORIGINAL) ? [{ ...request, span }] : [];
  });
  const sentences = draft.sentences.map((other) =>
    other.index === sentence.index
      ? { ...other, span: [edit.start, edit.newEnd], choice }
      : { ...other, span: mapUnchangedSpan(other.span, edit) },
  );
  const text = draft.text.slice(0, edit.start) + getChoiceText(draft, sentence, choice) + draft.text.slice(edit.oldEnd);
  return { ...draft, text, requests, sentences };
}

function prepareReplacement(draft, sentence, choice) {
  const [start, oldEnd] = sentence.span;
  const [oldText, newText] = [draft.text.slice(start, oldEnd), getChoiceText(draft, sentence, choice)];
  const edit = { start, oldEnd, newEnd: start + newText.length };

  /** Map a frozen span to the same words, or to null if the new sentence lacks them. */
  function mapFreeze(span) {
    if (!spansOverlap(span, sentence.span)) return mapUnchangedSpan(span, edit);
    const localSpan = [Math.max(span[0] - start, 0), Math.min(span[1], oldEnd) - start];
    const [oldSpans, newSpans] = [oldText, newText].map((text) => findOccurrences(text, oldText.slice(...localSpan)));
    const unchangedSpan = mapUnchangedSpan(localSpan, computeEdit(oldText, newText));
    const newSpan =
      newSpans.find((other) => other[0] === unchangedSpan?.[0]) ??
      newSpans[oldSpans.findIndex((other) => other[0] === localSpan[0])] ??
      newSpans.at(-1);
    if (!newSpan) return null;
    const [newStart, newEnd] = shiftSpan(newSpan, start);
    return [span[0] < start ? span[0] : newStart, span[1] > oldEnd ? span[1] + edit.newEnd - oldEnd : newEnd];
  }

  return { edit, mapFreeze };
}

/** Accept the displayed rewrite of every sentence on which the user has not decided. */
export function acceptAll(draft) {
  return draft.sentences.reduce((current, _, position) => {
    const sentence = current.sentences[position];
    const choice = getShownChoice(current, sentence);
    return sentence.choice === null && choice !== ORIGINAL ? applyChoice(current, sentence, choice) : current;
  }, draft);
}
