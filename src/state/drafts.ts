import { create } from 'zustand';

const useDrafts = create<Record<string, unknown>>(() => ({}));

export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [key]: value });
}

/** What the user typed or chose, which outlives the component that shows it. */
export function useDraft<T = string>(key: string, initial: NoInfer<T>): [T, (value: T | undefined) => void] {
  return [(useDrafts((drafts) => drafts[key]) as T | undefined) ?? initial, (value) => setDraft(key, value)];
}
