import { create } from 'zustand';

const useDrafts = create<Record<string, string | undefined>>(() => ({}));

export function setDraft(key: string, text: string | undefined): void {
  useDrafts.setState({ [key]: text });
}

/** Text that the user typed or chose, which outlives the component that shows it. */
export function useDraft(key: string, initial = ''): [string, (text: string | undefined) => void] {
  return [useDrafts((drafts) => drafts[key]) ?? initial, (text) => setDraft(key, text)];
}
