// An undo history of immutable states. It is plain data, so that it can be saved.

const MAX_STEPS = 100;

export const createHistory = (state) => ({ states: [state], index: 0, mergeKey: null });

/** Make `state` current. Consecutive states with an equal `mergeKey` form one step. */
export function pushState(history, state, mergeKey = null) {
  const keptCount = history.index + (mergeKey && mergeKey === history.mergeKey ? 0 : 1);
  const states = [...history.states.slice(0, keptCount), state].slice(-1 - MAX_STEPS);
  return { states, index: states.length - 1, mergeKey };
}

export const canMove = (history, stepCount) => history.index + stepCount in history.states;

/** Undo for a `stepCount` of -1, and redo for 1. */
export const moveHistory = (history, stepCount) => ({ ...history, index: history.index + stepCount, mergeKey: null });
